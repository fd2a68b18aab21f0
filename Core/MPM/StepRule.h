#pragma once

#include "Core/MPM/Kernels.h"
#include "Core/Math/Scalar.h"

namespace pm::mpm {

/// Cells that a signal may cross in a step. A lone particle of liquid is unstable above 1/√3.
constexpr double courantNumber = 0.4;

/// The automatic step, from speeds in cells.
struct StepRule {
  double stride;    ///< How many explicit steps one spans.
  double fallStep;  ///< The limit that acceleration sets.
  double restSignalSpeed = 0;
  double wallSpeed = 0;

  PM_PORTABLE double topSpeed(const Extremes& found) const {
    return max(sqrt(found.squaredSpeed), wallSpeed);
  }
  PM_PORTABLE double limit(const Extremes& found) const {
    // Snow that has come apart has no stiffness left, yet stiffens again when it lands.
    const double signalSpeed = max(found.signalSpeed, restSignalSpeed);
    const double speed = topSpeed(found);
    return min(min(stride * courantNumber / (signalSpeed + speed), courantNumber / speed),
               fallStep);
  }
};

/// What a device judges the steps of a burst by, in cells.
struct BurstBounds {
  StepRule rule;
  Extremes first;    ///< Before the burst.
  double mostStray;  ///< Beyond these two the particles are sorted anew.
  double travelLeft;
};

}  // namespace pm::mpm
