#pragma once

#include <cstdint>

#include "Core/MPM/Grid/Layout.h"
#include "Core/Model/Error.h"

namespace pm::mpm {

/// A block's three coordinates in one number, which orders blocks by z, y, then x.
using BlockKey = std::int64_t;

constexpr int keyBits = 21;
constexpr int farthestBlock = (1 << (keyBits - 1)) - 4;

/// What to add to a key to move by so many blocks along an axis.
constexpr BlockKey keyStepAlong(int axis, int blocks) {
  return blocks * (BlockKey{1} << (axis * keyBits));
}

constexpr BlockKey keyOfOrigin = keyStepAlong(0, 1 << (keyBits - 1)) +
                                 keyStepAlong(1, 1 << (keyBits - 1)) +
                                 keyStepAlong(2, 1 << (keyBits - 1));

constexpr int blockAlong(BlockKey key, int axis) {
  return static_cast<int>((key >> (axis * keyBits)) % (1 << keyBits)) - (1 << (keyBits - 1));
}

inline Error beyondGrid(Layout layout) {
  return Error("A particle is over ", farthestBlock * layout.blockEdge(),
               " cells from the middle of the scene, which is the grid's limit. Raise CellSize, ",
               "bring the bodies closer, or catch them with a Particle Wall.");
}

/// Anchors are multiples of this, so that a float holds them exactly in any tile.
constexpr double anchorsInCell = 1 << 16;

/// Folds a particle's travel along one axis into its anchor, and that into the tile that it is now
/// at home in. Returns how many blocks away that is.
constexpr int rehome(Layout layout, float& anchor, float& travel) {
  const auto edge = static_cast<float>(layout.blockEdge());
  const auto fineness = static_cast<float>(anchorsInCell);
  const float folded = static_cast<float>(static_cast<int>(travel * fineness)) / fineness;
  travel -= folded;
  const float blocks = (anchor + folded - static_cast<float>(layout.homeStart())) / edge;
  const int truncated = static_cast<int>(blocks);
  const int shift = truncated - (blocks < static_cast<float>(truncated) ? 1 : 0);
  anchor += folded - edge * static_cast<float>(shift);
  return shift;
}

}  // namespace pm::mpm
