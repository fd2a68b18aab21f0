#pragma once

#include <vector>

#include "Core/Math/Geometry.h"

namespace pm::mpm {

/// Nodes whose velocities along a direction may change, during an implicit solve, only in
/// proportion to their weights. A weight of 0 thus holds a node.
struct Tie {
  struct Node {
    int number;  ///< Counts on through the blocks.
    float weight;
  };
  std::vector<Node> nodes;
  Eigen::Vector3f direction = Eigen::Vector3f::Zero();
  /// If not null, gets the three components that the tie takes from the nodes.
  double* impulse = nullptr;
};

/// Adds a tie along `normal`, or if the nodes stick, one along each axis.
inline void addTies(std::vector<Tie>& ties, const Tie& normal, bool sticks, int dimension) {
  for (int axis = 0; axis < (sticks ? dimension : 1); ++axis) {
    ties.push_back(normal);
    if (sticks) {
      ties.back().direction = Eigen::Vector3f::Unit(axis);
    }
  }
}

}  // namespace pm::mpm
