#pragma once

#include "Core/MPM/Grid/HeldLine.h"
#include "Core/MPM/Particles/SeededPoints.h"
#include "Core/Seeding/Selector.h"

namespace pm::mpm {

using NodeKey = std::array<int, 4>;

inline NodeKey keyOfNode(int group, const Eigen::Vector3i& node) {
  return {group, node.z(), node.y(), node.x()};
}

/// A node in a support, or the nearest to it, for one group of bodies. Places are in cells.
struct FixedNode {
  Eigen::Vector3i node;
  int group;
  PartSet parts;  ///< Those that are held, and not the ones across a gap from them.
  int particle;
  Vector3 particleStart;

  NodeKey key() const { return keyOfNode(group, node); }
};

/// Those of all ranks in one order, with their particles' ids. Leaves out Rigid bodies.
std::vector<FixedNode> fixedNodesOf(const Selection& selection, const SeededPoints& seededPoints);

}  // namespace pm::mpm
