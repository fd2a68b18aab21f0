#pragma once

#include "Core/Math/Random.h"
#include "Core/Seeding/Seed.h"

namespace pm::dem {

/// Grains that follow the seed's size distribution, and fill its solid as a random close packing.
/// It gives their places, radii and owners. Throws if they would be more than `mostGrains`.
SeededBody gradedPacking(const Seed& seed, double mostGrains, Random& random);

}  // namespace pm::dem
