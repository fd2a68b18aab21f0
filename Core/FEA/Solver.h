#pragma once

#include <memory>

#include "Core/Stepping/Simulation.h"

namespace pm::fea {

struct Settings : RunSettings {
  /// The elements' edge; smaller at tight bends. 0 keeps a body's own mesh, and refines any
  /// other where the error asks.
  double elementSize = 0;
  /// Balances the deformed shape, of a St Venant-Kirchhoff material. Otherwise it is linear.
  bool largeDeflection = true;
};

/// Meshes the model with quadratic elements, and settles it: time is the load factor. The frames'
/// particles are the nodes. Throws an Error for a model or settings that it cannot run.
std::unique_ptr<Simulation> simulate(Model model, const Settings& settings);

}  // namespace pm::fea
