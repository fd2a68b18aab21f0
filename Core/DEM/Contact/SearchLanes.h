#if defined(PM_SEARCH_LANES_H) == defined(HWY_TARGET_TOGGLE)
#ifdef PM_SEARCH_LANES_H
#undef PM_SEARCH_LANES_H
#else
#define PM_SEARCH_LANES_H
#endif

#include "Core/DEM/Contact/Kernels.h"
#include "Core/Simd/Lanes.h"

HWY_BEFORE_NAMESPACE();
// The search for a sphere's neighbours in one level of the grid.
namespace pm::HWY_NAMESPACE {

HWY_FLATTEN inline int searchLevel(const dem::GridLevel& shared, const dem::SearchTask& task) {
  using dem::GridLevel;
  const GridLevel level = shared;
  const Floats::Tag floats;
  const hn::RebindToSigned<Floats::Tag> whole;
  constexpr int width = Floats::width;
  std::int64_t low[3] = {};
  std::int64_t high[3] = {};
  std::int32_t centre[3];
  double cells = 1;
  // The margins cover the rounding of two coordinates to whole parts, and that of floats.
  const double reach = task.reach * level.partsInLength * (1 + 1e-6) + 4;
  const auto range =
      static_cast<std::int64_t>(min(reach + level.reach * level.partsInLength, 1e15));
  for (int a = 0; a < 3; ++a) {
    const std::int64_t part = level.partOf(task.centre[a]);
    const std::int64_t around = a < level.dimension ? range : 0;
    centre[a] = static_cast<std::int32_t>(part);
    low[a] = (part - around) >> GridLevel::cellBits;
    high[a] = (part + around) >> GridLevel::cellBits;
    cells *= static_cast<double>(high[a] - low[a] + 1);
  }
  const auto x = hn::Set(whole, centre[0]);
  const auto y = hn::Set(whole, centre[1]);
  const auto z = hn::Set(whole, centre[2]);
  const auto own = hn::Set(floats, static_cast<float>(reach));
  const auto firstSkipped = hn::Set(whole, task.skipped[0]);
  const auto lastSkipped = hn::Set(whole, task.skipped[1]);
  int* const found = task.found;
  const int room = task.room - 2 * width;
  int count = 0;
  // Without a branch on what it finds, which would be a guess.
  const auto visit = [&](int first, int end, const auto& isInRow) HWY_ATTR {
    do {
      for (int part = 0; part < parts; ++part, first += width) {
        const auto way = [&](int a, decltype(x) from) HWY_ATTR {
          return hn::ConvertTo(floats,
                               hn::Sub(hn::LoadU(whole, level.coordinates[a] + first), from));
        };
        const auto dx = way(0, x);
        const auto dy = way(1, y);
        const auto dz = way(2, z);
        const auto both = hn::Add(own, hn::LoadU(floats, level.reaches + first));
        const auto slots = hn::LoadU(whole, level.slots + first);
        const auto isNear = hn::RebindMask(
            whole,
            hn::Lt(hn::MulAdd(dx, dx, hn::MulAdd(dy, dy, hn::Mul(dz, dz))), hn::Mul(both, both)));
        const auto isInRun = hn::Lt(hn::Iota(whole, 0), hn::Set(whole, end - first));
        const auto isWanted = hn::Or(hn::Lt(slots, firstSkipped), hn::Gt(slots, lastSkipped));
        const auto kept = hn::And(hn::And(isNear, isInRun), hn::And(isWanted, isInRow(first)));
        hn::StoreU(hn::Compress(slots, kept), whole, found + count);
        count += static_cast<int>(hn::CountTrue(whole, kept));
      }
    } while (first < end && count <= room);
  };
  if (cells > HWY_MIN(level.count, 1 << 15)) {
    visit(0, level.count, [&](int /*first*/) HWY_ATTR { return hn::Eq(x, x); });
    return count <= room ? count : -1;
  }
  for (std::int64_t k = low[2]; k <= high[2]; ++k) {
    for (std::int64_t j = low[1]; j <= high[1] && count <= room; ++j) {
      const auto row = hn::Set(whole, GridLevel::rowOf(j, k));
      const auto isInRow = [&](int first) HWY_ATTR {
        return hn::Eq(hn::LoadU(whole, level.rows + first), row);
      };
      const std::uint64_t first = (rowHash(j, k) + low[0]) & level.mask;
      const std::uint64_t end = first + (high[0] - low[0] + 1);
      visit(level.starts[first], level.starts[HWY_MIN(end, level.mask + 1)], isInRow);
      if (end > level.mask + 1 && count <= room) {
        visit(0, level.starts[end & level.mask], isInRow);
      }
    }
  }
  return count <= room ? count : -1;
}

}  // namespace pm::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
