#pragma once

#include "Core/Analysis/BulkSnapshot.h"

namespace pm::bulk {

struct Packing {
  double solidVolume = 0;  ///< In the region, which cuts the particles at its border.
  double fraction = 0;
  double bulkDensity = 0;
};

/// Where particles fill the region, the fraction is the share of it that is solid. Where they fill
/// only a part, or it has no bounds, it is the share in the interior of their bed within it.
/// `grainRadius` is positive.
Packing packingOf(const Snapshot& snapshot, double grainRadius);

}  // namespace pm::bulk
