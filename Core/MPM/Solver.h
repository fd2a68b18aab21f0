#pragma once

#include <memory>

#include "Core/Simulation/Simulation.h"

namespace pm::mpm {

struct Settings : RunSettings {
  /// The grid's spacing; 0 is automatic. Halving it costs 8 times the work in 2D and 16 in 3D.
  double cellSize = 0;
  /// In a whole cell; 0 gives 4 in 2D and 8 in 3D. With fewer, a stretched body tears sooner.
  int particlesPerCell = 0;
};

/// Seeds the model as material points, to be stepped by explicit MLS-MPM.
/// Throws an Error for a model or settings that it cannot run.
std::unique_ptr<Simulation> simulate(Model model, const Settings& settings);

}  // namespace pm::mpm
