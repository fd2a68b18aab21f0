#pragma once

#include <chrono>
#include <cstdlib>
#include <cstring>
#include <typeinfo>
#include <vector>

#ifdef __CUDACC__
#include <cub/block/block_reduce.cuh>
#endif

#include "Core/Model/Error.h"
#include "Core/Platform/Threads.h"
#include "Core/Simd/Team.h"
#include "Core/Stepping/Backend.h"

// Memory and launches, on a GPU or on the host that stands in for one in the tests.
namespace pm::PM_THREAD_LANES {

constexpr int threadsInBlock = 128;

constexpr int dividedUp(int count, int divisor) { return (count + divisor - 1) / divisor; }

[[noreturn]] inline void reportFault(const char* cause) {
  throw Error("Device CUDA has failed (", cause,
              "). Set Device to CPU, or restart ParaView before ", "you use the GPU again.");
}

[[noreturn]] inline void reportNoMemory() {
  throw Error(
      "Device CUDA: the GPU's memory has run out. Use fewer particles, by a larger CellSize, ",
      "Spacing or GrainSize or fewer Copies, or set Device to CPU.");
}

/// A body may name the `residents`: how many of its blocks or teams a multiprocessor must have the
/// registers for.
template <class Body, class = void>
inline constexpr int residentsOf = 1;
template <class Body>
inline constexpr int residentsOf<Body, std::void_t<decltype(Body::residents)>> = Body::residents;

/// Within a burst, a flag on the device. Once it is set, kernels return at once.
inline thread_local const int* haltFlag = nullptr;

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

/// On the host, where kernels can write.
inline void* allocatePinned(std::size_t count) {
  void* memory = nullptr;
  require(cudaMallocHost(&memory, count));
  return memory;
}

/// After a fault these fail too, while the error is on its way out.
inline void releaseBytes(void* memory) noexcept { cudaFree(memory); }
inline void releasePinned(void* memory) noexcept { cudaFreeHost(memory); }

/// Either end may be on the host. Within a burst it does not wait, and `to` must be on the device.
inline void copyBytes(void* to, const void* from, std::size_t count) {
  require(haltFlag != nullptr ? cudaMemcpyAsync(to, from, count, cudaMemcpyDefault)
                              : cudaMemcpy(to, from, count, cudaMemcpyDefault));
}

inline void waitForKernels() { require(cudaStreamSynchronize(nullptr)); }

__device__ inline bool isSet(const int* flag) { return flag != nullptr && *flag != 0; }

template <class Body>
__global__ void __launch_bounds__(threadsInBlock)
    runThreads(int count, const __grid_constant__ Body body, const int* halt) {
  if (const int index = blockIdx.x * threadsInBlock + threadIdx.x; index < count && !isSet(halt)) {
    body(index);
  }
}

template <int Threads, class Tally>
__device__ void storeTotal(const Tally& tally, Tally* parts) {
  const Tally total = cub::BlockReduce<Tally, Threads>().Reduce(tally, [](Tally a, const Tally& b) {
    a.include(b);
    return a;
  });
  if (threadIdx.x == 0) {
    parts[blockIdx.x] = total;
  }
}

template <class Body, class Tally>
__global__ void __launch_bounds__(threadsInBlock, residentsOf<Body>)
    runTallied(int count, int inPart, const __grid_constant__ Body body, Tally* parts,
               const int* halt) {
  if (isSet(halt)) {
    return;
  }
  Tally tally{};
  const int end = ::min(count, static_cast<int>(blockIdx.x + 1) * inPart);
#pragma unroll 1
  for (int index = blockIdx.x * inPart + threadIdx.x; index < end; index += threadsInBlock) {
    body(index, tally);
  }
  storeTotal<threadsInBlock>(tally, parts);
}

template <class Body, class Tally>
__global__ void __launch_bounds__(teamSize, residentsOf<Body>)
    runTeams(const __grid_constant__ Body body, Tally* parts, const int* halt) {
  if (isSet(halt)) {
    return;
  }
  extern __shared__ __align__(16) float shared[];
  Tally tally{};
  body(blockIdx.x, shared, tally);
  storeTotal<teamSize>(tally, parts);
}

template <class Body>
void startThreads(int count, const Body& body) {
  runThreads<<<dividedUp(count, threadsInBlock), threadsInBlock>>>(count, body, haltFlag);
  require(cudaGetLastError());
}

template <class Body, class Tally>
void startTallied(int count, int inPart, const Body& body, Tally* parts) {
  runTallied<<<dividedUp(count, inPart), threadsInBlock>>>(count, inPart, body, parts, haltFlag);
  require(cudaGetLastError());
}

template <class Body, class Tally>
void startTeams(int count, int sharedFloats, const Body& body, Tally* parts) {
  constexpr int bytesWithoutAsking = 40000;
  const int bytes = sharedFloats * sizeof(float);
  if (bytes > bytesWithoutAsking) {
    require(cudaFuncSetAttribute(runTeams<Body, Tally>, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                 bytes));
  }
  runTeams<<<count, teamSize, bytes>>>(body, parts, haltFlag);
  require(cudaGetLastError());
}

#else

// The stand-in's own, in Testing/Device.
void* allocateBytes(std::size_t count);
void releaseBytes(void* memory) noexcept;
void copyBytes(void* to, const void* from, std::size_t count);
/// Calls task(0) … task(count − 1), in another order each time; or none, if `halt` is set.
void inAnyOrder(int count, const int* halt, const std::function<void(int)>& task);
void waitForKernels();

inline void* allocatePinned(std::size_t count) { return allocateBytes(count); }
inline void releasePinned(void* memory) noexcept { releaseBytes(memory); }

template <class Body>
void startThreads(int count, const Body& body) {
  inAnyOrder(count, haltFlag, std::cref(body));
}

template <class Body, class Tally>
void startTallied(int count, int inPart, const Body& body, Tally* parts) {
  std::vector<Tally> tallies(count);
  inAnyOrder(count, haltFlag, [&](int index) { body(index, tallies[index]); });
  std::fill_n(parts, dividedUp(count, inPart), Tally{});
  for (int index = 0; index < count; ++index) {
    parts[index / inPart].include(tallies[index]);
  }
}

template <class Body, class Tally>
void startTeams(int count, int sharedFloats, const Body& body, Tally* parts) {
  inAnyOrder(count, haltFlag, [&](int team) {
    std::vector<float> shared(sharedFloats, NAN);
    body(team, shared.data(), parts[team] = {});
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

/// Calls body(index).
template <class Body>
void launchThreads(int count, const Body& body) {
  if (count > 0) {
    timed(typeid(Body).name(), [&] { startThreads(count, body); });
  }
}

}  // namespace pm::PM_THREAD_LANES
