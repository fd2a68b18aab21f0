#include "Core/DEM/Contact/NeighbourGrid.h"

#include <map>
#include <numeric>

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

std::uint32_t checkOf(std::uint64_t hash) { return static_cast<std::uint32_t>(hash ^ hash >> 32); }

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
                             double skin)
    : spheres_(spheres), reaches_(reaches), skin_(skin) {
  const double largest = reaches.empty() ? 0 : *std::max_element(reaches.begin(), reaches.end());
  std::map<int, Level> levels;
  for (int slot = 0; slot < spheres.count(); ++slot) {
    Level& level = levels[std::ilogb((2 * largest + skin) / (2 * reaches[slot] + skin))];
    level.reach = std::max(level.reach, reaches[slot]);
    level.entries.push_back({0, slot});
  }
  for (auto& [halvings, level] : levels) {
    fill(level);
    levels_.push_back(std::move(level));
  }
}

void NeighbourGrid::fill(Level& level) const {
  level.cellsInLength = 1 / (2 * level.reach + skin_);
  level.mask = (std::uint64_t{4} << std::ilogb(level.entries.size())) - 1;
  const auto hashOf = [&](int slot) {
    const Cell cell = level.cellOf(spheres_[slot].position);
    return rowHash(cell.y(), cell.z()) + cell.x();
  };
  level.starts.assign(level.mask + 3, 0);
  for (const Entry& entry : level.entries) {
    ++level.starts[(hashOf(entry.slot) & level.mask) + 2];
  }
  std::partial_sum(level.starts.begin(), level.starts.end(), level.starts.begin());
  std::vector<Entry> sorted(level.entries.size());
  for (const Entry& entry : level.entries) {
    const std::uint64_t hash = hashOf(entry.slot);
    sorted[level.starts[(hash & level.mask) + 1]++] = {checkOf(hash), entry.slot};
  }
  level.entries = std::move(sorted);
}

template <class Visit>
void NeighbourGrid::forEachAround(const Level& level, int slot, const Visit& visit) const {
  const Vector3 range =
      (reaches_[slot] + level.reach + skin_) * Vector3(1, 1, spheres_.dimension - 2);
  const Cell low = level.cellOf(spheres_[slot].position - range);
  const Cell high = level.cellOf(spheres_[slot].position + range);
  if ((high - low + 1).cast<double>().prod() > static_cast<double>(level.entries.size())) {
    for (const Entry& entry : level.entries) {
      visit(entry.slot);
    }
    return;
  }
  for (std::int64_t z = low.z(); z <= high.z(); ++z) {
    for (std::int64_t y = low.y(); y <= high.y(); ++y) {
      const std::uint64_t row = rowHash(y, z);
      for (std::int64_t x = low.x(); x <= high.x(); ++x) {
        const std::uint64_t bucket = (row + x) & level.mask;
        for (int i = level.starts[bucket]; i < level.starts[bucket + 1]; ++i) {
          if (level.entries[i].check == checkOf(row + x)) {
            visit(level.entries[i].slot);
          }
        }
      }
    }
  }
}

void NeighbourGrid::find(int slot, int skipped, std::vector<int>& near) const {
  near.clear();
  const Vector3& centre = spheres_[slot].position;
  const double reach = reaches_[slot] + skin_;
  for (const Level& level : levels_) {
    forEachAround(level, slot, [&](int other) {
      if (other < skipped || other > slot) {
        const double range = reach + reaches_[other];
        if ((spheres_[other].position - centre).squaredNorm() < range * range) {
          near.push_back(other);
        }
      }
    });
  }
  std::sort(near.begin(), near.end());
}

}  // namespace pm::dem
