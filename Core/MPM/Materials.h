#pragma once

#include "Core/MPM/ParticleStore.h"
#include "Core/Simulation/Frame.h"

namespace pm::mpm {

/// One law of the registry, for code that is not generic in the law or the dimension.
struct MaterialLaw {
  int number;
  std::string name;
  std::vector<const char*> inputs;
  std::vector<StateOutput> outputs;
  int stateCount;
  int constantCount;
  void (*prepare)(const double* input, int dimension, PlaneState plane, double* constants);

  /// Sets the stress, strain and volume ratio, and the energy for each unit of initial volume.
  void (*describe)(const ParticleStore& store, int slot, PlaneState plane, ParticleState& state);
};

/// Throws if MPM has no such material.
const MaterialLaw& lawNamed(const std::string& material, int dimension);

}  // namespace pm::mpm
