#pragma once

#include "Core/Analysis/BulkSnapshot.h"

namespace pm::bulk {

/// The mass that has entered and left a region. Their difference is what the region has gained.
struct Crossings {
  double in = 0;
  double out = 0;
  double squares = 0;  ///< Of the masses that crossed: the variance of a count of random arrivals.
};

/// Follows each particle from one frame to the next, so one that passes right through the region
/// counts both ways. One that appears in the region has entered, and one that vanishes has left.
Crossings crossingsBetween(const Snapshot& before, const Snapshot& after);

/// The flow through a region: its inflow while it fills, and its outflow while it empties. The
/// larger of the two in each frame would be too high in the mean, since grains arrive at random. So
/// it keeps to one until the other has been ahead by three standard deviations.
class ThroughFlow {
 public:
  /// The mass that has flowed in the next frame.
  double next(const Crossings& crossings);

 private:
  bool hasBegun_ = false;
  bool followsInflow_ = true;
  double lead_ = 0;  // Of the other, since it was last behind.
  double variance_ = 0;
};

}  // namespace pm::bulk
