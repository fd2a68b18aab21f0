#pragma once

#include "Core/DEM/Scene.h"
#include "Core/Seeding/Bonding.h"

namespace pm::dem {

/// Puts the model's supports, loads and seams on the particles of a scene that has its bodies.
void addConstraints(Scene& scene, const Model& model, const std::vector<Seed>& seeds,
                    const std::vector<SeededBody>& bodies, const std::vector<Seam>& seams);

}  // namespace pm::dem
