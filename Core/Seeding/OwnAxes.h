#pragma once

#include "Core/Seeding/Bonding.h"

namespace pm {

/// Gives each bonded solid the axes of its largest flat faces, or failing those of its shape. What
/// is laid out along these fits the faces, and turns with the model. In 2D the largest faces lie
/// along the first axis. If there are seams, it does that again for each group that they join, as
/// one.
/// Given the `model`, a round body takes them from where it is held and loaded. A dynamic run must
/// not, since one that goes on from it may have other supports.
void alignGroups(std::vector<Seed>& seeds, const std::vector<Seam>& seams,
                 const Model* model = nullptr);

/// An Elastic or Brittle body with a shape.
inline bool isBondedSolid(const Seed& seed) {
  return seed.solid && seed.type().demForm == DemForm::ElasticLattice;
}

}  // namespace pm
