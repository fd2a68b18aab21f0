#pragma once

#include "Core/FEA/Solids.h"
#include "Core/Implicit/Structure.h"

namespace pm::fea {

std::unique_ptr<statics::Structure> structureOf(std::shared_ptr<const Scene> scene,
                                                const Physics& physics, int threads);

/// For Prestress::states, from such a structure at small strain.
std::vector<PlasticState> restingStatesOf(const statics::Structure& structure,
                                          const Points& displacements, bool isLinear);

/// Whether it has walls, or bodies that are not all bonded.
bool canTouch(const Scene& scene);

}  // namespace pm::fea
