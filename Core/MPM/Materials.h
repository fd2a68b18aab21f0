#pragma once

#include "Core/Materials/Law.h"
#include "Core/Materials/MaterialType.h"
#include "Core/Stepping/Frame.h"

namespace pm::mpm {

/// A number of a law's state that is put out as a point array, with `neutral` added.
struct StateOutput {
  const char* name;
  int index;
  double neutral;
  const char* neutralParameter;

  double neutralIn(const Material& material) const {
    return neutralParameter != nullptr ? material.parameter(neutralParameter) : neutral;
  }
};

/// A material and its law in one dimension, for code that is not generic in either.
struct MaterialLaw : MaterialType {
  int stateCount;
  std::vector<std::string> stateNames;  ///< Such as Damage or ElasticStrainXY.
  std::vector<StateOutput> outputs;
  int constantCount;
  int damageIndex;  ///< In the state, if it breaks.

  /// From a particle's state and then its constants, sets the stress, strain and volume ratio, and
  /// the energy for each unit of initial volume.
  void (*describe)(const double* numbers, const Matrix3& rate, PlaneState plane,
                   ParticleState& state);

  /// From the six components of the strain that `describe` gave, sets the state but for its
  /// outputs.
  void (*resume)(const double* strain, double* state);
};

/// No law has more state and constants than this.
constexpr int mostLawNumbers = 40;

/// Throws if MPM has no such material.
const MaterialLaw& lawOf(const Material& material, int dimension);

}  // namespace pm::mpm
