#if defined(PM_FACET_PICKS_H) == defined(HWY_TARGET_TOGGLE)
#ifdef PM_FACET_PICKS_H
#undef PM_FACET_PICKS_H
#else
#define PM_FACET_PICKS_H
#endif

#include "Core/MPM/Kernels.h"
#include "Core/Simd/Lanes.h"

HWY_BEFORE_NAMESPACE();
namespace pm::HWY_NAMESPACE {

/// Narrows a block's facets down to those near a few points.
class FacetPicks {
 public:
  /// Those within `range` of the box around both sets of points. The span refers to this.
  template <int D>
  mpm::WallSpan near(const mpm::WallSpan& walls, const Vec<Floats, D>& from,
                     const Vec<Floats, D>& to, double range) {
    return walls.bounds == nullptr ? walls : pick(walls, from, to, static_cast<float>(range));
  }

 private:
  static constexpr int room = 1024;

  template <int D>
  PM_OUT_OF_LINE mpm::WallSpan pick(const mpm::WallSpan& walls, const Vec<Floats, D>& from,
                                    const Vec<Floats, D>& to, float range) {
    const Floats::Tag floats;
    const hn::RebindToSigned<Floats::Tag> whole;
    auto low = makeVec<float, D>([&](int a) { return -(-min(from[a], to[a])).largest() - range; });
    auto high = makeVec<float, D>([&](int a) { return max(from[a], to[a]).largest() + range; });
    int count = 0;
    for (int first = 0; first < walls.count; first += Floats::width) {
      if (count > room - Floats::width) {
        return walls;
      }
      const auto& ends = walls.bounds[first / mpm::FacetBounds::count].ends;
      const int lane = first % mpm::FacetBounds::count;
      auto meets = hn::FirstN(floats, walls.count - first);
      for (int a = 0; a < D; ++a) {
        meets =
            hn::And(meets, hn::Lt(hn::Load(floats, &ends[0][a][lane]), hn::Set(floats, high[a])));
        meets =
            hn::And(meets, hn::Gt(hn::Load(floats, &ends[1][a][lane]), hn::Set(floats, low[a])));
      }
      hn::StoreU(hn::Compress(hn::Iota(whole, first), hn::RebindMask(whole, meets)), whole,
                 picks_ + count);
      count += static_cast<int>(hn::CountTrue(floats, meets));
    }
    return {walls.facets, count, nullptr, picks_};
  }

  int picks_[room];
};

}  // namespace pm::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
