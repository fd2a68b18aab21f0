#pragma once

/// Marks a function that a GPU's threads run too.
#ifdef __CUDACC__
#define PM_PORTABLE __host__ __device__
#else
#define PM_PORTABLE
#endif

namespace pm {

PM_PORTABLE inline void prefetch([[maybe_unused]] const void* address) {
#ifndef __CUDA_ARCH__
  __builtin_prefetch(address);
#endif
}

}  // namespace pm
