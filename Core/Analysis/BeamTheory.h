#pragma once

#include "Core/Stepping/Frame.h"

namespace pm {

/// Where and when to work out a model as a beam.
struct BeamQuery {
  Vector3 along;   ///< The axis, of length 1.
  Vector3 across;  ///< Of positive deflection, of length 1.
  Points places;
  double time = 1;
  bool timeIsLoadFactor = true;
};

/// The arrays EulerBernoulli and Timoshenko: the small, static deflection at each place, from cubic
/// Hermite elements with the bodies' own sections, supports and loads. Throws if they make no beam.
std::vector<Array> beamTheory(const Model& model, const BeamQuery& query);

}  // namespace pm
