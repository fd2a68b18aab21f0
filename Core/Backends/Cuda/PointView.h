#pragma once

#include "Core/Backends/Cuda/Algorithms.h"
#include "Core/MPM/PointDevice.h"
#include "Core/MPM/Transfer/ThreadTransfers.h"

namespace pm::PM_THREAD_LANES {

/// A bit for each.
using LayerSet = unsigned;
constexpr LayerSet setOf(int layer) { return 1U << layer; }
constexpr bool has(LayerSet layers, int layer) { return (layers & setOf(layer)) != 0; }

constexpr int blockNodes = mpm::Layout{3}.blockNodes();
constexpr int nodesInTile(mpm::Layout layout) { return layout.blocksInTile() * blockNodes; }

/// For a node of the tile's block `part`.
constexpr int nodeInTile(mpm::Layout layout, int part, int node) {
  return layout.rowInTile(part, node / layout.blockEdge()) / 4 + node % layout.blockEdge();
}

constexpr mpm::BlockKey keyStepToPart(int part) {
  return mpm::keyStepAlong(0, part & 1) + mpm::keyStepAlong(1, (part >> 1) & 1) +
         mpm::keyStepAlong(2, part >> 2);
}

struct RunRange {
  int first;
  int end;
};

/// The device's arrays. A run is consecutive slots with one tile and kind.
struct PointView {
  mpm::Layout layout;
  mpm::Spline spline;
  float* const* rows;
  const mpm::BlockKey* keys;  ///< These two by slot: its tile, and its kind.
  const int* kinds;
  const int* firstSlots;  ///< By run, and one past the last.
  const int* runBlocks;   ///< Eight for each run.
  const int* watchedSlots;

  int blockCount;
  const mpm::BlockKey* blocks;
  const RunRange* blockRuns;  ///< Eight for each: the runs of whose tile it is that part.

  /// By layer; null if there is none. Each run has a tile, and the blocks have the means.
  Quad* tiles[mpm::layerCount];
  Quad* means[mpm::Pressure + 1];
  LayerSet* givenLayers;  ///< By run: those of its tiles that are set.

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
    return cornerAlong(keys[slot], axis) + inTile(slot, axis);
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
    return block < 0 ? -1 : block * blockNodes + number;
  }
};

}  // namespace pm::PM_THREAD_LANES
