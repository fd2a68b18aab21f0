#if defined(PM_SAMPLE_H) == defined(HWY_TARGET_TOGGLE)
#ifdef PM_SAMPLE_H
#undef PM_SAMPLE_H
#else
#define PM_SAMPLE_H
#endif

#include "Core/MPM/Kernels.h"

HWY_BEFORE_NAMESPACE();
// It follows a header that gives Floats: a CPU's lanes, or a GPU thread's one.
namespace pm::HWY_NAMESPACE {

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

}  // namespace pm::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
