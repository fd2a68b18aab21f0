#if defined(PM_QUADS_H) == defined(HWY_TARGET_TOGGLE)
#ifdef PM_QUADS_H
#undef PM_QUADS_H
#else
#define PM_QUADS_H
#endif

#include "Core/Simd/Lanes.h"

HWY_BEFORE_NAMESPACE();
namespace pm::HWY_NAMESPACE {

constexpr int lanes = Floats::count;

/// Four floats for each lane, which turn into four registers and back.
struct alignas(64) Quads {
  float at[lanes][4];

  template <int D>
  static void pack(const Vec<Floats, D>& vector, const Floats& last, float* quads) {
    Floats third = D == 3 ? vector[D - 1] : Floats(0.0);
    for (int p = 0; p < parts; ++p) {
      hn::StoreInterleaved4(vector[0].raw[p], vector[1].raw[p], third.raw[p], last.raw[p],
                            Floats::Tag(), quads + 4 * Floats::width * p);
    }
  }

  /// One lane's quad, repeated along a row of nodes, from float `start` of the row on.
  Floats repeated(int lane, int start) const {
    return lanes >= 4 ? Floats::of([&](int) { return hn::LoadDup128(Floats::Tag(), at[lane]); })
                      : Floats::load(at[lane] + start % 4);
  }
};

}  // namespace pm::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
