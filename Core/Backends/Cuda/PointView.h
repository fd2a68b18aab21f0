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

/// The device's arrays. A run is consecutive slots with one tile, field and kind.
struct PointView {
  mpm::Layout layout;
  mpm::Spline spline;
  float* const* rows;
  const mpm::BlockKey* keys;  ///< These two by slot: its tile, and its FieldKind.
  int* kinds;
  const device::FieldKind* fieldKinds;
  const device::PointKind* pointKinds;
  const int* firstSlots;  ///< By run, and one past the last.
  const int* runBlocks;   ///< Eight for each run.
  const int* watchedSlots;

  int blockCount;
  const mpm::Site* blocks;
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
  /// Rigid bodies meet the walls on the host.
  PM_PORTABLE mpm::WallSpan wallsOf(int run) const {
    return kindAt(firstSlots[run]).isRigid ? mpm::WallSpan() : wallsAt(runBlocks[8L * run]);
  }
  PM_PORTABLE const device::FieldKind& fieldKindAt(int slot) const {
    return fieldKinds[kinds[slot]];
  }
  PM_PORTABLE const device::PointKind& kindAt(int slot) const {
    return pointKinds[fieldKindAt(slot).kind];
  }
  PM_PORTABLE mpm::Site tileAt(int slot) const {
    return {keys[slot], fieldKindAt(slot).field, fieldKindAt(slot).label};
  }
  /// Whether another field has a block in its place.
  PM_PORTABLE bool isShared(int block) const {
    return (block > 0 && blocks[block - 1].key == blocks[block].key) ||
           (block + 1 < blockCount && blocks[block + 1].key == blocks[block].key);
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

  /// Where a layer holds a node of the grid, in the first block there from this field and label on;
  /// −1 if there is none.
  PM_PORTABLE std::ptrdiff_t find(const int* node, int field = 0, int label = 0) const {
    const int edge = layout.blockEdge();
    mpm::BlockKey key = mpm::keyOfOrigin;
    int number = 0;
    for (int axis = layout.dimension - 1; axis >= 0; --axis) {
      const int within = node[axis] & (edge - 1);
      key += mpm::keyStepAlong(axis, (node[axis] - within) / edge);
      number = number * edge + within;
    }
    const std::ptrdiff_t block = firstFrom(blocks, blockCount, {key, field, label});
    return block < blockCount && blocks[block].key == key ? block * blockNodes + number : -1;
  }
};

}  // namespace pm::PM_THREAD_LANES
