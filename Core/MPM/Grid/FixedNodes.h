#pragma once

#include "Core/MPM/Particles/SeededPoints.h"
#include "Core/Seeding/Selector.h"

namespace pm::mpm {

/// A node that a support holds for one group of bodies. It follows the support on fixed axes, and
/// a particle beside it on free ones. Places are in cells.
struct FixedNode {
  Eigen::Vector3i node;
  int group;
  int particle;
  Vector3 particleStart;
};

/// Those of all ranks, with their particles' ids. Leaves out Rigid bodies.
std::vector<FixedNode> fixedNodesOf(const Selection& selection, const SeededPoints& seededPoints);

}  // namespace pm::mpm
