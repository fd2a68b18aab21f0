#pragma once

#include <memory>

#include "Core/DEM/Lattice/BondLaw.h"
#include "Core/Stepping/Simulation.h"

namespace pm::dem {

struct Settings : RunSettings {
  /// The distance between lattice sites; 0 is automatic. Bare points keep their own.
  double spacing = 0;
  /// Each bond's dashpot, as a fraction of critical for that bond alone. It calms ringing from
  /// particle to particle, and hardly touches a slow swing of the whole body.
  double bondDamping = 0;
  /// A drag on every particle, as a fraction of critical for the model's slowest vibration.
  /// 1 settles it soonest. It slows a falling or spinning body too.
  double globalDamping = 0;
  BondLaw law = {};
  /// Gives settled states, with time as the load factor, in place of motion.
  bool equilibrium = false;
  /// Rigid bodies and sand press on each other by a linear law, in place of Hertz's.
  bool linearContact = false;
  /// If not 0, it gives so many modes of vibration, and `equilibrium` must be set too.
  int modeCount = 0;
};

/// Seeds the model as particles, to be stepped by half-step (velocity) Verlet or settled.
/// Throws an Error for a model or settings that it cannot run.
std::unique_ptr<Simulation> simulate(Model model, const Settings& settings);

}  // namespace pm::dem
