#pragma once

#include "Core/Math/Geometry.h"

namespace pm::statics {

/// The soil in a Structure.
///
/// A soil that dilates less than its friction angle has no potential, and Newton's method stalls on
/// it long before it fails. So each search takes the flow as associated, and withholds an estimate
/// of the excess dilation as a fixed strain. A few searches improve that estimate.
class Soils {
 public:
  virtual ~Soils() = default;

  /// For an increment that repeats this share of the last. Without a guess, back to what was
  /// committed.
  virtual void anticipate(double share, const Points& guess, int threads) = 0;
  /// From displacements that have settled. False if the estimate was good, and stays.
  virtual bool revise(const Points& displacements, int threads) = 0;

  /// Divides the cohesion, the tensile strength and the tangent of the friction angle.
  virtual void reduceStrength(double factor) = 0;
  /// From the factor of safety for associated flow, the one that allows for the typed dilation.
  virtual double factorByDavis(double associated) const = 0;
};

}  // namespace pm::statics
