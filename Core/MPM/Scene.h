#pragma once

#include "Core/MPM/Constraints.h"
#include "Core/MPM/Materials.h"
#include "Core/MPM/Solver.h"

namespace pm::mpm {

/// What particles must share to be stepped in one run.
struct Kind {
  int law;
  std::vector<int> fieldLoads;  ///< The model's loads that act on their mass.
};

/// A model as material points.
struct Scene {
  Scene(const Model& model, const Settings& settings, int threads);

  /// The particles' arrays and totals.
  Frame describe(const Model& model, int threads) const;

  Space space;
  Particles particles;
  std::vector<const MaterialLaw*> laws;  ///< By body.
  std::vector<Kind> kinds;
  Constraints constraints;
  ParticleStore store;
  std::vector<std::string> warnings;

 private:
  std::vector<int> assignKinds(const Model& model, const Selector& selector);
  void setRows(const Body& body, const SeededBody& seeded, int firstId);
  ParticleState stateOf(const Model& model, int id) const;
};

}  // namespace pm::mpm
