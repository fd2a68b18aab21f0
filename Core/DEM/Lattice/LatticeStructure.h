#pragma once

#include "Core/DEM/Scene.h"
#include "Core/Implicit/Structure.h"

namespace pm::dem {

/// A lattice for the static solvers. Its elements are the bonds, and the particles' dilations.
std::unique_ptr<statics::Structure> structureOf(std::shared_ptr<const Scene> scene, int dimension);

}  // namespace pm::dem
