#pragma once

#include <array>

#include "Core/Math/Geometry.h"

namespace pm {

/// A cell that repeats along some axes, and strains about its centre.
struct PeriodicDomain {
  Box bounds;
  std::array<bool, 3> isPeriodic = {true, true, true};
  /// The true strain's; negative in compression. On an axis with a target it is the most.
  Vector3 strainRate = Vector3::Zero();
  Vector3 targetStress = Vector3::Zero();  ///< Compressive; 0 for none.
  /// If not 0, an axis with a rate holds its target, or its length, until then, and strains after.
  double strainStart = 0;

  bool deforms() const { return !strainRate.isZero(0) || !targetStress.isZero(0); }
};

/// Throws an Error for values that no solver could use.
void check(const PeriodicDomain& domain);

}  // namespace pm
