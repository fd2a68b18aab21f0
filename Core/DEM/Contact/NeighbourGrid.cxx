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

}  // namespace

void sortByPlace(std::vector<int>& slots, const Spheres& spheres, double cellSize, int threads) {
  GridLevel cells{};
  cells.partsInLength = 1 / cellSize;
  const auto count = static_cast<std::ptrdiff_t>(slots.size());
  std::vector<std::pair<std::uint64_t, int>> keys(count);
  const auto startOf = [&](int part) { return count * std::min(part, threads) / threads; };
  parallelFor(threads, threads, [&](int part) {
    for (std::ptrdiff_t i = startOf(part); i < startOf(part + 1); ++i) {
      keys[i].second = slots[i];
      for (int axis = 0; axis < 3; ++axis) {
        keys[i].first |= spreadBits(cells.partOf(spheres[slots[i]].position[axis])) << axis;
      }
    }
    std::sort(keys.begin() + startOf(part), keys.begin() + startOf(part + 1));
  });
  for (int width = 1; width < threads; width *= 2) {
    parallelFor((threads + 2 * width - 1) / (2 * width), threads, [&](int pair) {
      const auto at = [&](int side) { return keys.begin() + startOf((2 * pair + side) * width); };
      std::inplace_merge(at(0), at(1), at(2));
    });
  }
  std::transform(keys.begin(), keys.end(), slots.begin(), [](auto key) { return key.second; });
}

NeighbourGrid::NeighbourGrid(const ContactKernels& kernels, const Spheres& spheres,
                             const std::vector<double>& reaches, double skin, int threads)
    : kernels_(kernels), spheres_(spheres), reaches_(reaches), skin_(skin) {
  const double largest = reaches.empty() ? 0 : *std::max_element(reaches.begin(), reaches.end());
  std::map<int, std::vector<int>> levels;
  std::vector<int>& coarsest = levels[0];
  for (int slot = 0; slot < spheres.count(); ++slot) {
    const double ratio = (2 * largest + skin) / (2 * reaches[slot] + skin);
    (ratio < 2 ? coarsest : levels[std::ilogb(ratio)]).push_back(slot);
  }
  for (const auto& [halvings, slots] : levels) {
    if (!slots.empty()) {
      fill(levels_.emplace_back(), slots, threads);
    }
  }
}

void NeighbourGrid::fill(Level& level, const std::vector<int>& slots, int threads) const {
  GridLevel& view = level.view;
  for (const int slot : slots) {
    view.reach = std::max(view.reach, reaches_[slot]);
  }
  // A little wider than the search, which then seldom takes a fourth row.
  view.partsInLength = ((1 << GridLevel::cellBits) - 8) / (2 * view.reach + skin_);
  view.dimension = spheres_.dimension;
  view.count = static_cast<int>(slots.size());
  view.mask = (std::uint64_t{4} << std::ilogb(slots.size())) - 1;
  struct Entry {
    std::int32_t coordinates[3];
    std::int32_t row;
    int place;  // Its bucket, and then its index.
  };
  std::vector<Entry> entries(view.count);
  parallelForEach(view.count, threads, [&](int i) {
    std::int64_t cell[3];
    for (int axis = 0; axis < 3; ++axis) {
      const std::int64_t part = view.partOf(spheres_[slots[i]].position[axis]);
      entries[i].coordinates[axis] = static_cast<std::int32_t>(part);
      cell[axis] = part >> GridLevel::cellBits;
    }
    entries[i].row = GridLevel::rowOf(cell[1], cell[2]);
    entries[i].place = static_cast<int>((rowHash(cell[1], cell[2]) + cell[0]) & view.mask);
  });
  level.starts.assign(view.mask + 3, 0);
  for (const Entry& entry : entries) {
    ++level.starts[entry.place + 2];
  }
  std::partial_sum(level.starts.begin(), level.starts.end(), level.starts.begin());
  for (Entry& entry : entries) {
    entry.place = level.starts[entry.place + 1]++;
  }
  const auto sized = [&](auto& values) {
    values.resize(view.count + GridLevel::padding);
    return values.data();
  };
  view.starts = level.starts.data();
  std::transform(level.coordinates, level.coordinates + 3, view.coordinates, sized);
  view.reaches = sized(level.reaches);
  view.rows = sized(level.rows);
  view.slots = sized(level.slots);
  parallelForEach(view.count, threads, [&](int i) {
    const Entry& entry = entries[i];
    for (int axis = 0; axis < 3; ++axis) {
      level.coordinates[axis][entry.place] = entry.coordinates[axis];
    }
    level.reaches[entry.place] = static_cast<float>(reaches_[slots[i]] * view.partsInLength);
    level.rows[entry.place] = entry.row;
    level.slots[entry.place] = slots[i];
  });
}

int NeighbourGrid::findCandidates(int slot, int skipped, std::vector<int>& near) const {
  int count = 0;
  for (auto level = levels_.begin(); level != levels_.end();) {
    const int room = static_cast<int>(near.size()) - count;
    const int found = room < 4 * GridLevel::padding
                          ? -1
                          : kernels_.search(level->view, {spheres_[slot].position.data(),
                                                          reaches_[slot] + skin_,
                                                          {skipped, slot},
                                                          near.data() + count,
                                                          room});
    if (found < 0) {
      near.resize(2 * near.size() + 4L * GridLevel::padding);
    } else {
      count += found;
      ++level;
    }
  }
  return count;
}

void NeighbourGrid::find(int slot, int skipped, std::vector<int>& near) const {
  near.resize(findCandidates(slot, skipped, near));
  const auto isFar = [&](int other) {
    const double range = reaches_[slot] + skin_ + reaches_[other];
    return !((spheres_[other].position - spheres_[slot].position).squaredNorm() < range * range);
  };
  near.erase(std::remove_if(near.begin(), near.end(), isFar), near.end());
  std::sort(near.begin(), near.end());
}

}  // namespace pm::dem
