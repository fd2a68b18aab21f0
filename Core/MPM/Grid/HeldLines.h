#pragma once

#include "Core/MPM/Grid/FixedNodes.h"

namespace pm::mpm {

/// The lines with which a support holds these nodes, which are those of all ranks. No two share a
/// node, and those of one node come last. In a run that goes on from an earlier one, they have
/// moved with their particles.
std::vector<HeldLine> heldLinesOf(const std::vector<FixedNode>& fixedNodes, const Support& support,
                                  const Model& model, const SeededPoints& seededPoints);

}  // namespace pm::mpm
