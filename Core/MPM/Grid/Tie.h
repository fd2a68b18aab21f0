#pragma once

#include "Core/Math/Geometry.h"

namespace pm::mpm {

/// A direction in which a node may not change its velocity during an implicit solve: alone, or
/// against another node. Nodes count on through the blocks.
struct Tie {
  int node;
  int other;  ///< −1 for none.
  Eigen::Vector3f direction;
  double* impulse;  ///< If not null, gets the three components that the tie takes from the node.
};

/// Adds a tie along `normal`, or if the node sticks, one along each axis.
inline void addTies(std::vector<Tie>& ties, const Tie& normal, bool sticks, int dimension) {
  for (int axis = 0; axis < (sticks ? dimension : 1); ++axis) {
    ties.push_back(normal);
    if (sticks) {
      ties.back().direction = Eigen::Vector3f::Unit(axis);
    }
  }
}

}  // namespace pm::mpm
