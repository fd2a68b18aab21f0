#pragma once

#include <optional>

#include "Core/DEM/Contact/Spheres.h"
#include "Core/Math/Random.h"
#include "Core/Seeding/Ball.h"

namespace pm::dem {

/// With one frame of output and a checkpoint.
constexpr double bytesPerLooseParticle = 1600;

/// Particles without bonds: grains, drops of liquid, or the members of one clump.
struct LooseBody {
  SeededBody particles;
  Matrix3 inertia = Matrix3::Zero();  ///< Of a clump about its centre, over its mass.
  std::vector<double> scales = {};    ///< Of each copy, up to 1; empty if they are all 1.
};

struct LooseResolution {
  double spacing;
  int dimension;
  double memory;
  int threads;
};

/// Whether the solver's Spacing sets the size of the body's particles.
bool takesSpacing(const Seed& seed);

/// What the user should know about a body with a size distribution.
std::vector<std::string> warningsOfSizes(const Seed& seed, int dimension);

LooseBody looseBody(const Seed& seed, Role role, const LooseResolution& resolution, Random& random);

/// Chooses a YoungsModulus of Sand that is 0, where contacts of the usual one would let the sand
/// sink under its own weight.
void stiffenDeepSand(Model& model, bool linearContact);

/// Overlapping spheres that follow a solid's surface, with its true mass and inertia.
LooseBody clumpOf(const Seed& seed, int threads);

}  // namespace pm::dem
