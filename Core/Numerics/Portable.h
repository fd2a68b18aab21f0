#pragma once

/// Marks a function that a GPU's threads run too.
#ifdef __CUDACC__
#define PM_PORTABLE __host__ __device__
#else
#define PM_PORTABLE
#endif
