#pragma once

#include <cstdint>

#include "Core/Platform/Portable.h"

// A team is a warp. Its members all run the team's code, and differ only within these calls. On the
// host that code runs once, and these are loops.
namespace pm::PM_THREAD_LANES {

constexpr int teamSize = 32;

/// A bit for each.
using Members = std::uint32_t;

/// What each does to memory before this is seen by all after it.
PM_PORTABLE inline void keepInStep() {
#ifdef __CUDA_ARCH__
  __syncwarp();
#endif
}

/// Calls work(member).
template <class Work>
PM_PORTABLE void forMembers(const Work& work) {
#ifdef __CUDA_ARCH__
  work(static_cast<int>(threadIdx.x));
#else
  for (int i = 0; i < teamSize; ++i) {
    work((13 * i + 5) % teamSize);
  }
#endif
  keepInStep();
}

template <class Test>
PM_PORTABLE Members membersWhere(const Test& test) {
#ifdef __CUDA_ARCH__
  return __ballot_sync(~0U, test(static_cast<int>(threadIdx.x)));
#else
  Members members = 0;
  forMembers([&](int member) { members |= (test(member) ? 1U : 0U) << member; });
  return members;
#endif
}

/// Of a set that is not empty.
PM_PORTABLE inline int lowestOf(std::uint32_t bits) {
#ifdef __CUDA_ARCH__
  return __ffs(bits) - 1;
#else
  return __builtin_ctz(bits);
#endif
}

/// Tells the compiler that it lies in the memory which a team shares.
template <class T>
PM_PORTABLE T* inShared(T* place) {
#ifdef __CUDA_ARCH__
  __builtin_assume(__isShared(place));
#endif
  return place;
}

}  // namespace pm::PM_THREAD_LANES
