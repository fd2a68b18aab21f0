#pragma once

#include <string_view>

#include "Core/Materials/Law.h"
#include "Core/Stepping/Frame.h"

namespace pm::mpm {

/// One law of the registry, for code that is not generic in the law or the dimension.
struct MaterialLaw {
  int number;
  std::string name;
  ContactKind contactKind;
  bool sharesPressure;
  std::vector<const char*> inputs;
  std::vector<StateOutput> outputs;
  int stateCount;
  int constantCount;
  void (*prepare)(const double* input, const Setting& setting, double* constants);

  /// From a particle's state and then its constants, sets the stress, strain and volume ratio, and
  /// the energy for each unit of initial volume.
  void (*describe)(const double* numbers, const Matrix3& rate, PlaneState plane,
                   ParticleState& state);

  /// From the six components of the strain that `describe` gave, sets the state but for its
  /// outputs.
  void (*resume)(const double* strain, double* state);
};

/// No law has more state and constants than this.
constexpr int mostLawNumbers = 16;

/// Throws if MPM has no such material.
const MaterialLaw& lawNamed(std::string_view material, int dimension);

}  // namespace pm::mpm
