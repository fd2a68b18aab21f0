#include "Core/DEM/Contact/NeighbourGrid.h"

#include <map>
#include <numeric>

#include "Core/Platform/Threads.h"

namespace pm::dem {
namespace {

// Puts two zeros after each of the low 21 bits.
std::uint64_t spreadBits(std::uint64_t bits) {
  bits &= 0x1FFFFF;
  bits = (bits | bits << 32) & 0x1F00000000FFFF;
  bits = (bits | bits << 16) & 0x1F0000FF0000FF;
  bits = (bits | bits << 8) & 0x100F00F00F00F00F;
  bits = (bits | bits << 4) & 0x10C30C30C30C30C3;
  return (bits | bits << 2) & 0x1249249249249249;
}

std::int64_t floorOf(double value) {
  const double bounded = std::clamp(value, -1e18, 1e18);
  const auto whole = static_cast<std::int64_t>(bounded);
  return whole - (bounded < static_cast<double>(whole) ? 1 : 0);
}

}  // namespace

std::vector<int> spatialOrder(const Spheres& spheres, double cellSize) {
  std::vector<std::pair<std::uint64_t, int>> keys;
  keys.reserve(spheres.all.size());
  for (int slot = 0; slot < spheres.count(); ++slot) {
    if (spheres[slot].id >= 0) {
      std::uint64_t key = 0;
      for (int axis = 0; axis < 3; ++axis) {
        key |= spreadBits(floorOf(spheres[slot].position[axis] / cellSize)) << axis;
      }
      keys.emplace_back(key, slot);
    }
  }
  std::sort(keys.begin(), keys.end());
  std::vector<int> order(keys.size());
  std::transform(keys.begin(), keys.end(), order.begin(), [](auto key) { return key.second; });
  return order;
}

NeighbourGrid::Cell NeighbourGrid::Level::cellOf(const Vector3& place) const {
  return (place * cellsInLength).array().unaryExpr([](double value) { return floorOf(value); });
}

NeighbourGrid::NeighbourGrid(const Spheres& spheres, const std::vector<double>& reaches,
                             double skin, int threads)
    : spheres_(spheres), reaches_(reaches), skin_(skin) {
  const double largest = reaches.empty() ? 0 : *std::max_element(reaches.begin(), reaches.end());
  std::map<int, std::vector<int>> levels;
  std::vector<int>& coarsest = levels[0];
  for (int slot = 0; slot < spheres.count(); ++slot) {
    const double ratio = (2 * largest + skin) / (2 * reaches[slot] + skin);
    (ratio < 2 ? coarsest : levels[std::ilogb(ratio)]).push_back(slot);
  }
  for (const auto& [halvings, slots] : levels) {
    if (!slots.empty()) {
      levels_.push_back(levelOf(slots, threads));
    }
  }
}

NeighbourGrid::Level NeighbourGrid::levelOf(const std::vector<int>& slots, int threads) const {
  Level level;
  for (const int slot : slots) {
    level.reach = std::max(level.reach, reaches_[slot]);
  }
  level.cellsInLength = 1 / (2 * level.reach + skin_);
  level.mask = (std::uint64_t{4} << std::ilogb(slots.size())) - 1;
  const int count = static_cast<int>(slots.size());
  std::vector<int> buckets(count);
  parallelForEach(count, threads, [&](int i) {
    const Cell cell = level.cellOf(spheres_[slots[i]].position);
    buckets[i] = static_cast<int>((rowHash(cell.y(), cell.z()) + cell.x()) & level.mask);
  });
  level.starts.assign(level.mask + 3, 0);
  for (const int bucket : buckets) {
    ++level.starts[bucket + 2];
  }
  std::partial_sum(level.starts.begin(), level.starts.end(), level.starts.begin());
  level.slots.resize(count);
  for (int i = 0; i < count; ++i) {
    level.slots[level.starts[buckets[i] + 1]++] = slots[i];
  }
  level.balls.resize(4, count);
  parallelForEach(count, threads, [&](int i) {
    level.balls.col(i) << spheres_[level.slots[i]].position, reaches_[level.slots[i]];
  });
  return level;
}

// Calls visit(first entry, end) for some runs of entries, which may repeat.
template <class Visit>
void NeighbourGrid::forRunsAround(const Level& level, int slot, const Visit& visit) const {
  const Vector3 range =
      (reaches_[slot] + level.reach + skin_) * Vector3(1, 1, spheres_.dimension - 2);
  const Cell low = level.cellOf(spheres_[slot].position - range);
  const Cell high = level.cellOf(spheres_[slot].position + range);
  if ((high - low + 1).cast<double>().prod() > static_cast<double>(level.slots.size())) {
    visit(0, static_cast<int>(level.slots.size()));
    return;
  }
  for (std::int64_t z = low.z(); z <= high.z(); ++z) {
    for (std::int64_t y = low.y(); y <= high.y(); ++y) {
      const std::uint64_t first = (rowHash(y, z) + low.x()) & level.mask;
      const std::uint64_t end = first + (high.x() - low.x() + 1);
      visit(level.starts[first], level.starts[std::min(end, level.mask + 1)]);
      if (end > level.mask + 1) {
        visit(0, level.starts[end & level.mask]);
      }
    }
  }
}

void NeighbourGrid::find(int slot, int skipped, std::vector<int>& near) const {
  const Vector3 centre = spheres_[slot].position;
  const double reach = reaches_[slot] + skin_;
  const auto skippedCount = static_cast<unsigned>(slot - skipped);
  std::size_t count = 0;
  near.resize(near.capacity());
  for (const Level& level : levels_) {
    forRunsAround(level, slot, [&](int first, int end) {
      near.resize(std::max(near.size(), count + end - first));
      // Without a branch, which would be a guess for each.
      for (int i = first; i < end; ++i) {
        const double range = reach + level.balls(3, i);
        const int isNear =
            (level.balls.col(i).head<3>() - centre).squaredNorm() < range * range ? 1 : 0;
        const int isWanted = static_cast<unsigned>(level.slots[i] - skipped) > skippedCount ? 1 : 0;
        near[count] = level.slots[i];
        count += isNear & isWanted;
      }
    });
  }
  near.resize(count);
  std::sort(near.begin(), near.end());
  near.erase(std::unique(near.begin(), near.end()), near.end());
}

}  // namespace pm::dem
