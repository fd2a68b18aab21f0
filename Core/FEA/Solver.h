#pragma once

#include <memory>

#include "Core/Stepping/Simulation.h"

namespace pm::fea {

/// In an equilibrium time is the load factor, and for modes and buckling the mode's number.
enum class Analysis { Equilibrium, Dynamic, Modes, Buckling, StrengthReduction };

struct Settings : RunSettings {
  /// The elements' edge; smaller at tight bends. 0 keeps a body's own mesh, and refines any
  /// other where the error asks.
  double elementSize = 0;
  /// Balances the deformed shape. Otherwise displacements and strains are taken as small.
  bool largeDeflection = true;
  Analysis analysis = Analysis::Equilibrium;
  int modeCount = 10;

  /// For an input deck: the time between frames, and that of the last as it is then.
  double frameInterval = 1;
  std::function<double()> endTime = [] { return 1.0; };
};

/// Meshes the model with quadratic elements. The frames' particles are the nodes. Throws an Error
/// for a model or settings that it cannot run.
std::unique_ptr<Simulation> simulate(Model model, const Settings& settings);

}  // namespace pm::fea
