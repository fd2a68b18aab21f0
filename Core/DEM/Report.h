#pragma once

#include "Core/DEM/ParticleSet.h"

namespace pm::dem {

struct Moment {
  double time;
  double lastStep;
  int threads;
};

/// The particles, bonds and contacts of a run, with their totals and the balance of energy.
Frame report(const Model& model, const Scene& scene, const ParticleSet& particleSet,
             const Work& work, const Moment& moment, std::vector<Vector3>& reactions);

}  // namespace pm::dem
