#pragma once

#include <thrust/execution_policy.h>
#include <thrust/system_error.h>

#include <chrono>
#include <cstdlib>
#include <cstring>
#include <typeinfo>
#include <vector>

#include "Core/Model/Error.h"
#include "Core/Platform/Threads.h"
#include "Core/Stepping/Backend.h"

// The only code that differs between a GPU and the host that stands in for one in the tests.
namespace pm::PM_THREAD_LANES {

constexpr int teamSize = 128;

[[noreturn]] inline void reportFault(const char* cause) {
  throw Error("Device CUDA has failed (", cause,
              "). Set Device to CPU, or restart ParaView before ", "you use the GPU again.");
}

[[noreturn]] inline void reportNoMemory() {
  throw Error(
      "Device CUDA: the GPU's memory has run out. Use fewer particles, by a larger CellSize, ",
      "Spacing or GrainSize or fewer Copies, or set Device to CPU.");
}

#ifdef __CUDACC__

inline void require(cudaError_t status) {
  if (status != cudaSuccess) {
    cudaGetLastError();  // Or the next launch would report it again.
    status == cudaErrorMemoryAllocation ? reportNoMemory()
                                        : reportFault(cudaGetErrorString(status));
  }
}

inline void* allocateBytes(std::size_t count) {
  void* memory = nullptr;
  require(cudaMalloc(&memory, count));
  return memory;
}

/// After a fault it fails too, while the error is on its way out.
inline void releaseBytes(void* memory) noexcept { cudaFree(memory); }

/// Either end may be on the host.
inline void copyBytes(void* to, const void* from, std::size_t count) {
  require(cudaMemcpy(to, from, count, cudaMemcpyDefault));
}

inline void waitForKernels() { require(cudaDeviceSynchronize()); }

template <class Body>
__global__ void __launch_bounds__(teamSize)
    runThreads(int count, const __grid_constant__ Body body) {
  if (const int index = blockIdx.x * teamSize + threadIdx.x; index < count) {
    body(index);
  }
}

template <class Body>
__global__ void __launch_bounds__(teamSize) runTeams(const __grid_constant__ Body body) {
  extern __shared__ __align__(16) float shared[];
  if (body.takesPart(blockIdx.x)) {
    body.prepare(blockIdx.x, threadIdx.x, shared);
    __syncthreads();
    body.work(blockIdx.x, threadIdx.x, shared);
    __syncthreads();
    body.finish(blockIdx.x, threadIdx.x, shared);
  }
}

template <class Body>
void startThreads(int count, const Body& body) {
  runThreads<<<(count + teamSize - 1) / teamSize, teamSize>>>(count, body);
  require(cudaGetLastError());
}

template <class Body>
void startTeams(int count, int sharedFloats, const Body& body) {
  const int bytes = sharedFloats * sizeof(float);
  require(cudaFuncSetAttribute(runTeams<Body>, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes));
  runTeams<<<count, teamSize, bytes>>>(body);
  require(cudaGetLastError());
}

#else

// The stand-in's own, in Testing/Device.
void* allocateBytes(std::size_t count);
void releaseBytes(void* memory) noexcept;
void copyBytes(void* to, const void* from, std::size_t count);
/// Calls task(0) … task(count − 1), in another order each time.
void inAnyOrder(int count, const std::function<void(int)>& task);

inline void waitForKernels() {}

template <class Body>
void startThreads(int count, const Body& body) {
  inAnyOrder(count, std::cref(body));
}

template <class Body>
void startTeams(int count, int sharedFloats, const Body& body) {
  inAnyOrder(count, [&](int team) {
    std::vector<float> shared(sharedFloats, NAN);
    for (const auto phase : {&Body::prepare, &Body::work, &Body::finish}) {
      inAnyOrder(body.takesPart(team) ? teamSize : 0,
                 [&](int thread) { (body.*phase)(team, thread, shared.data()); });
    }
  });
}

#endif

inline device::KernelTimes* kernelTimes = nullptr;

template <class Work>
void timed(const char* name, const Work& work) {
  if (kernelTimes == nullptr) {
    work();
    return;
  }
  waitForKernels();
  const auto start = std::chrono::steady_clock::now();
  work();
  waitForKernels();
  (*kernelTimes)[name] +=
      std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

template <class Body>
void launchThreads(int count, const Body& body) {
  if (count > 0) {
    timed(typeid(Body).name(), [&] { startThreads(count, body); });
  }
}

template <class Body>
void launchTeams(int count, int sharedFloats, const Body& body) {
  timed(typeid(Body).name(), [&] { startTeams(count, sharedFloats, body); });
}

/// Thrust's own would throw from a destructor after a fault, which ends the process.
struct ScratchAllocator {
  using value_type = char;
  char* allocate(std::ptrdiff_t count) const { return static_cast<char*>(allocateBytes(count)); }
  void deallocate(char* memory, std::size_t /*count*/) const noexcept { releaseBytes(memory); }
};

/// Calls work(policy), for an algorithm of Thrust on the device's memory.
template <class Work>
void withThrust(const char* name, const Work& work) {
  try {
    ScratchAllocator scratch;
    timed(name, [&] { work(thrust::device(scratch)); });
  } catch (const thrust::system_error& error) {
    reportFault(error.what());
  }
}

}  // namespace pm::PM_THREAD_LANES
