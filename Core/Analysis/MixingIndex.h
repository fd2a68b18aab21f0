#pragma once

#include "Core/Analysis/BulkSnapshot.h"

namespace pm::bulk {

/// Lacey's (1954) index by mass, over samples of `sampleSize` neighbouring grains: 0 if they are
/// segregated or all of one kind, and 1 if they are mixed at random or better. Kinds that are all
/// whole numbers name classes, and others are amounts, such as radii.
double mixingIndex(std::vector<Grain> grains, int sampleSize);

}  // namespace pm::bulk
