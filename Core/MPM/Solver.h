#pragma once

#include <memory>

#include "Core/Stepping/Simulation.h"

namespace pm::mpm {

/// Automatic is on, but for bodies given as scattered points: those have no clear surface, nor an
/// even density.
enum class Choice { Automatic, On, Off };

/// The stages in which ground is settled. Its particles stay in place in both.
enum class Settling { No, Elastic, Plastic };

struct Settings : RunSettings {
  /// The grid's spacing; 0 is automatic. Halving it costs 8 times the work in 2D and 16 in 3D.
  double cellSize = 0;
  /// In a whole cell; 0 gives 4 in 2D and 8 in 3D. With fewer, a stretched body tears sooner.
  int particlesPerCell = 0;
  /// Cubic B-splines in place of quadratic ones: smoother, and slower.
  bool cubic = false;
  /// A blend of PIC and FLIP in place of APIC. Nearer to 1 it is livelier, and noisier.
  bool flip = false;
  double flipRatio = 0.95;
  /// Solves for the stresses at the end of each step, which allows longer steps, and damps.
  bool semiImplicit = false;
  /// Takes the particles' volumes from their density on the grid at the start.
  bool rasterisedVolumes = false;
  /// If off, all that is not Rigid has one velocity field, and so sticks together.
  Choice contact = Choice::Automatic;
  /// If off, a liquid is faster, but its pressure is noisy and it loses volume as it splashes.
  Choice smoothPressure = Choice::Automatic;
  /// Settled states under a growing load, in place of motion.
  bool equilibrium = false;
  Settling settling = Settling::No;
};

/// Seeds the model as material points. Throws an Error for a model or settings that it cannot run.
std::unique_ptr<Simulation> simulate(Model model, const Settings& settings);

}  // namespace pm::mpm
