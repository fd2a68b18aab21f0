#pragma once

#include "Core/MPM/Particles/SeededPoints.h"
#include "Core/MPM/PressedFaces.h"
#include "Core/Seeding/Selector.h"

namespace pm::mpm {

/// Those of all ranks. Material that flows keeps no surface to follow, and is left out.
PressedFaces pressedFacesOf(const Model& model, const Selector& selector,
                            const SeededPoints& seededPoints);

/// For each of their particles: what the pressures' force on it has gained as the faces have turned
/// and stretched. `factors` scale the loads.
Points pressureGains(const PressedFaces& pressed, const Points& displacements,
                     const std::vector<double>& factors, int dimension);

}  // namespace pm::mpm
