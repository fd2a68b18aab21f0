#pragma once

#include <bitset>
#include <tuple>

#include "Core/MPM/Grid/BlockKey.h"
#include "Core/MPM/Kernels.h"
#include "Core/Math/Geometry.h"

namespace pm::mpm {

/// What to add to a key to move by `blocks`.
inline BlockKey keyStep(const Eigen::Vector3i& blocks) {
  return keyStepAlong(0, blocks.x()) + keyStepAlong(1, blocks.y()) + keyStepAlong(2, blocks.z());
}

inline BlockKey keyOf(const Eigen::Vector3i& block) { return keyOfOrigin + keyStep(block); }

inline Eigen::Vector3i blockOf(BlockKey key) {
  return {blockAlong(key, 0), blockAlong(key, 1), blockAlong(key, 2)};
}

/// The offset of a tile's block `part` from the tile's first.
inline Eigen::Vector3i partOffset(int part) { return {part & 1, (part >> 1) & 1, part >> 2}; }

/// A field is one velocity for each node. It belongs to a piece (see Pieces.h), and a piece that
/// lies on both sides of a wall has two.
constexpr int fieldOf(int piece, int side) { return 2 * piece + side; }
constexpr int pieceOf(int field) { return field / 2; }

/// A block or a tile of one field. A solid with gaps has a field for each label (see Parts.h).
struct Site {
  BlockKey key;
  int field;
  int label = 0;

  constexpr bool operator<(const Site& other) const {
    return key != other.key       ? key < other.key
           : field != other.field ? field < other.field
                                  : label < other.label;
  }
  constexpr bool operator==(const Site& other) const {
    return key == other.key && field == other.field && label == other.label;
  }
  constexpr bool operator!=(const Site& other) const { return !(*this == other); }
};

/// Consecutive slots whose particles share a tile and a kind (a body, and the loads on their mass).
struct Run {
  Site tile;
  int kind;
  int first;
  int count;
};

/// Adds the next slot.
inline void appendTo(std::vector<Run>& runs, const Site& tile, int kind) {
  if (runs.empty() || runs.back().tile != tile || runs.back().kind != kind) {
    runs.push_back({tile, kind, runs.empty() ? 0 : runs.back().first + runs.back().count, 0});
  }
  ++runs.back().count;
}

using Layers = std::bitset<layerCount>;

/// The kernels' units and origin. Nodes lie at whole multiples of a typed cell size.
struct Space {
  Layout layout;
  Spline spline;
  double cellSize;
  Vector3 origin;  ///< A node near the bodies.
  double massUnit;

  Vector3 toCells(const Vector3& point) const { return (point - origin) / cellSize; }

  /// In cells: the first node of a block, and of the tile with the same key.
  Vector3 cornerOf(BlockKey key) const { return blockOf(key).cast<double>() * layout.blockEdge(); }

  /// In cells, from its block's first node.
  Vector3 placeOfNode(int node) const {
    const int edge = layout.blockEdge();
    return Eigen::Vector3i(node % edge, node / edge % edge, node / edge / edge).cast<double>();
  }

  double momentumUnit() const { return massUnit * cellSize; }

  template <class Visit>
  void forColumns(Visit& visit) {
    visit("CellSize", cellSize);
    visit("Origin", origin);
    visit("MassUnit", massUnit);
  }
};

}  // namespace pm::mpm
