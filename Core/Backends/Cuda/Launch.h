#pragma once

#include <thrust/copy.h>
#include <thrust/device_vector.h>
#include <thrust/scan.h>

#include <vector>

#include "Core/Model/Error.h"
#include "Core/Platform/Threads.h"

// The only code that differs between a GPU and the host that stands in for one in the tests. There
// Thrust's device is the CPU, and threads take their turns.
namespace pm::PM_THREAD_LANES {

constexpr int teamSize = 128;

template <class T>
struct DeviceArray : thrust::device_vector<T> {
  T* raw() { return thrust::raw_pointer_cast(this->data()); }
  void load(const T* values, std::size_t count) { this->assign(values, values + count); }
  void load(const std::vector<T>& values) { load(values.data(), values.size()); }
  void copyTo(T* values) const { thrust::copy(this->begin(), this->end(), values); }
  std::vector<T> onHost() const {
    std::vector<T> values(this->size());
    copyTo(values.data());
    return values;
  }
};

/// Turns the lengths of lists, with a spare entry at the end, into their starts. Returns the total.
inline int sumCounts(DeviceArray<int>& counts) {
  thrust::exclusive_scan(counts.begin(), counts.end(), counts.begin());
  return counts.back();
}

#ifdef __CUDACC__

inline void require(cudaError_t status) {
  if (status != cudaSuccess) {
    throw Error("Device CUDA has failed (", cudaGetErrorString(status), "). Set Device to CPU.");
  }
}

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
void launchThreads(int count, const Body& body) {
  if (count > 0) {
    runThreads<<<(count + teamSize - 1) / teamSize, teamSize>>>(count, body);
    require(cudaGetLastError());
  }
}

template <class Body>
void launchTeams(int count, int sharedFloats, const Body& body) {
  const int bytes = sharedFloats * sizeof(float);
  require(cudaFuncSetAttribute(runTeams<Body>, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes));
  runTeams<<<count, teamSize, bytes>>>(body);
  require(cudaGetLastError());
}

#else

// parallelFor flushes denormal numbers, as the GPU does.
template <class Body>
void launchThreads(int count, const Body& body) {
  parallelFor(count, 1, [&](int index) { body(count - 1 - index); });
}

template <class Body>
void launchTeams(int count, int sharedFloats, const Body& body) {
  parallelFor(count, 1, [&](int team) {
    std::vector<float> shared(sharedFloats, NAN);
    for (const auto phase : {&Body::prepare, &Body::work, &Body::finish}) {
      for (int thread = 0; thread < teamSize && body.takesPart(team); ++thread) {
        (body.*phase)(team, thread, shared.data());
      }
    }
  });
}

#endif

}  // namespace pm::PM_THREAD_LANES
