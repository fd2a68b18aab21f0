#include "Core/Backends/Cuda/Factory.h"

namespace pm::device {
namespace {

double freeBytesOnGpu() {
  std::size_t free = 0;
  std::size_t total = 0;
  gpu::require(cudaMemGetInfo(&free, &total));
  return static_cast<double>(free);
}

}  // namespace

const Backend& cudaBackend() {
  // Asking about a kernel also tells whether the GPU can run this build's code.
  cudaFuncAttributes attributes{};
  const cudaError_t status = cudaFuncGetAttributes(&attributes, gpu::runThreads<gpu::TieThread>);
  if (status != cudaSuccess) {
    cudaGetLastError();
    throw Error(
        "Device is CUDA, but there is no device that can run it (", cudaGetErrorString(status),
        "). Set Device to CPU, or use a machine with an NVIDIA GPU of compute capability 8.0 or ",
        "later and a driver for CUDA ", CUDART_VERSION / 1000, ".");
  }
  static const Backend backend = gpu::backendWith(freeBytesOnGpu);
  return backend;
}

}  // namespace pm::device
