#pragma once

#include "Core/Seeding/Seed.h"

namespace pm {

/// How a solver's size property relates to particles and to memory.
struct ResolutionRule {
  const char* property;
  int dimension;
  double sizePerSpacing;    ///< The property's value when particles are one unit apart.
  double wantedParticles;   ///< What the automatic size aims at.
  double bytesPerParticle;  ///< At the peak: while seeding, or with one frame of output.
  double memory;            ///< The bytes that each rank may take.
  int rankCount = 1;
  const char* counted = "particles";
  double wantedAcross = 4;  ///< Spacings through the thinnest body, if the count allows.
  /// If not 0, the automatic size also follows holes, fillets and walls, up to this many particles.
  double affordableParticles = 0;
  double wantedInRadius = 8;  ///< Spacings in the radius of a hole or fillet.
  double wantedInWall = 8;
  double fittingUnit = 1;           ///< The shortest side takes a whole number of this many sizes.
  double widestWanted = HUGE_VAL;   ///< A size that the materials ask for, if the count allows.
  double addedVolume = 0;           ///< What streams are likely to bring; in 2D, an area.
  double widestSpacing = HUGE_VAL;  ///< Whatever the count.
};

/// From the typed ParticlesPerCell. Throws if that is out of range.
double particlesAlongCell(int perCell, int dimension);

/// Boxes of about this size, stretched so that none is cut at the faces of the bounds.
Tiling fittedTiling(const Box& bounds, double size, int dimension);

double mostParticles(double fittingOnRank, int rankCount);

/// The size to run with: `typed`, or for 0 one that resolves the thinnest body at a moderate count.
/// Throws, with the count and a size that fits, if the particles would not fit in memory.
double chooseSize(double typed, const std::vector<Seed>& seeds, const ResolutionRule& rule);

}  // namespace pm
