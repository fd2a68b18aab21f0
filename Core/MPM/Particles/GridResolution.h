#pragma once

#include "Core/MPM/Grid/Spline.h"
#include "Core/MPM/Solver.h"
#include "Core/Seeding/Seed.h"

namespace pm::mpm {

/// In cells: the opening of a crack, over the mean strain that the grid hands back to the particles
/// which bear its traction.
double crackBandOf(const Spline& spline);

struct GridResolution {
  double cellSize;
  double spacing;  ///< Of the particles.
};

/// As typed, or else chosen from the bodies. Throws if the particles would not fit in memory.
GridResolution resolutionOf(const Model& model, const std::vector<Seed>& seeds,
                            const Settings& settings, double bytesPerParticle);

}  // namespace pm::mpm
