#pragma once

#include "Core/MPM/Kernels.h"

// It follows a header that gives Floats: a CPU's lanes, or a GPU thread's one.
namespace pm::PM_KERNEL_SET {

template <int D>
PM_PORTABLE Vec<Floats, D> zeros() {
  return makeVec<Floats, D>([](int) { return Floats(0.0); });
}

template <int D>
struct Sample {
  Vec<Floats, D> value;
  Mat<Floats, D> gradient;  ///< The affine matrix of APIC.
};

/// From a node's weighted sums, and last their weight.
template <int D>
PM_PORTABLE Vec<Floats, D> meansOf(const Vec<Floats, 4>& sums, const float* addend) {
  const Floats inverse = 1.0 / sums[3];
  return makeVec<Floats, D>(
      [&](int a) { return select(sums[3] > 0.0, sums[a] * inverse + addend[a], Floats(0.0)); });
}

}  // namespace pm::PM_KERNEL_SET
