#pragma once

#include "Core/Math/Random.h"
#include "Core/Seeding/Seed.h"

namespace pm::dem {

/// About the volume or area for each grain of a random packing whose largest diameter is 1.
double roomOfGrain(double sizeRatio, int dimension);

/// Grains up to the diameter `size` that fill the seed's solid as a random close packing: jammed
/// without friction, and free of overlaps. So they stand under any gravity and friction. It gives
/// their places, radii and owners, and there may be none.
SeededBody randomPacking(const Seed& seed, double size, int threads, Random& random);

}  // namespace pm::dem
