#pragma once

#include "Core/MPM/PointDevice.h"
#include "Core/Simd/ThreadLanes.h"

namespace pm::PM_THREAD_LANES {

/// The place of `value` in a rising list, or −1.
template <class T>
PM_PORTABLE int placeIn(const T* list, int count, T value) {
  int low = 0;
  for (int high = count; low < high;) {
    const int middle = (low + high) / 2;
    if (list[middle] < value) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low < count && list[low] == value ? low : -1;
}

constexpr mpm::BlockKey keyStepToPart(int part) {
  return mpm::keyStepAlong(0, part & 1) + mpm::keyStepAlong(1, (part >> 1) & 1) +
         mpm::keyStepAlong(2, part >> 2);
}

/// The device's arrays. A run is consecutive slots with one tile and kind.
struct PointView {
  mpm::Layout layout;
  mpm::Spline spline;
  float* const* rows;
  const mpm::BlockKey* tiles;  ///< These two by slot.
  const int* kinds;
  const int* firstSlots;  ///< By run, and one past the last.
  const int* runBlocks;   ///< Eight for each run.
  const int* watchedSlots;

  int blockCount;
  const mpm::BlockKey* blocks;
  /// By layer; null if there is none. Particles add to the sums while they read the means.
  float* sums[mpm::layerCount];
  float* means[mpm::Pressure + 1];

  const int* firstFacets;  ///< Null without walls.
  mpm::WallFacet* facets;

  PM_PORTABLE mpm::WallSpan wallsAt(int block) const {
    return firstFacets == nullptr ? mpm::WallSpan()
                                  : mpm::WallSpan{facets + firstFacets[block],
                                                  firstFacets[block + 1] - firstFacets[block]};
  }
  PM_PORTABLE double cornerAlong(mpm::BlockKey key, int axis) const {
    return static_cast<double>(mpm::blockAlong(key, axis)) * layout.blockEdge();
  }
  PM_PORTABLE float inTile(int slot, int axis) const {
    return rows[layout.anchorRow() + axis][slot] + rows[layout.travelRow() + axis][slot];
  }

  PM_PORTABLE double placeOfWatched(int particle, int axis) const {
    const int slot = watchedSlots[particle];
    return cornerAlong(tiles[slot], axis) + inTile(slot, axis);
  }

  /// Where a layer holds a node of the grid; −1 if no block does.
  PM_PORTABLE std::ptrdiff_t find(const int* node) const {
    const int edge = layout.blockEdge();
    mpm::BlockKey key = mpm::keyOfOrigin;
    int number = 0;
    for (int axis = layout.dimension - 1; axis >= 0; --axis) {
      const int within = node[axis] & (edge - 1);
      key += mpm::keyStepAlong(axis, (node[axis] - within) / edge);
      number = number * edge + within;
    }
    const std::ptrdiff_t block = placeIn(blocks, blockCount, key);
    return block < 0 ? -1 : block * layout.blockFloats() + 4L * number;
  }
};

}  // namespace pm::PM_THREAD_LANES
