#pragma once

#include "Core/DEM/Scene.h"

namespace pm::dem {

/// For a model that holds only grains: a warning if a far lower modulus would keep their overlaps
/// small, and so give the same flow in far fewer steps. All ranks call it.
std::optional<std::string> adviceOnStiffness(const Model& model, const Scene& scene);

}  // namespace pm::dem
