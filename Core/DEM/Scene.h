#pragma once

#include <limits>

#include "Core/DEM/Network.h"
#include "Core/DEM/Solver.h"
#include "Core/Simulation/NodalConstraints.h"

namespace pm::dem {

/// A model as bonded particles, before anything moves.
struct Scene {
  /// Throws an Error for a model or settings that DEM cannot run.
  Scene(const Model& model, const Settings& settings, int threads);

  Network network;
  NodalConstraints constraints;
  Points velocities;
  double finestSpacing = std::numeric_limits<double>::infinity();
  std::vector<std::string> warnings;
};

}  // namespace pm::dem
