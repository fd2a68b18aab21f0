#pragma once

#include "Core/MPM/Grid/Grid.h"
#include "Core/MPM/Particles/ParticleStore.h"
#include "Core/Stepping/WallTractions.h"

namespace pm::mpm {

/// In cells, that of the walls' tractions. Being whole, it takes in the nodes without a beat.
constexpr double tractionSpacing = 2;

/// Adds what the facets in the bins have taken since the last sort, and leaves it there too.
void addWallImpulses(WallBins& walls, Grid& grid, const ParticleStore& store, const Space& space,
                     int threads, WallTractions& tractions);

}  // namespace pm::mpm
