#pragma once

#include "Core/Analysis/BulkSnapshot.h"

namespace pm::bulk {

/// The angle, in degrees, between the horizontal and the free surface in the region: that of its
/// plane if it is flat, and else the median over its flanks. It is 0 if there is no surface or no
/// way up. `grainRadius` is positive.
double surfaceSlope(const Snapshot& snapshot, double grainRadius);

}  // namespace pm::bulk
