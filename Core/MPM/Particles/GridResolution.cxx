#include "Core/MPM/Particles/GridResolution.h"

#include "Core/Seeding/CrackBand.h"
#include "Core/Seeding/Gaps.h"
#include "Core/Seeding/Streams.h"

namespace pm::mpm {
namespace {

// A wall of n particles bends too easily by 1/n² to 2/n², as the grid lies along it or aslant. So
// slender solids ask for more of them, which this puts in terms of the thinnest body of any kind.
double wantedAcrossThinnest(const std::vector<Seed>& seeds, int dimension) {
  double thinnest = HUGE_VAL;
  double thinnestBending = HUGE_VAL;
  for (const Seed& seed : seeds) {
    if (!seed.solid) {
      continue;
    }
    const double thickness = 2 * seed.solid->roughVolume() / seed.solid->surfaceArea();
    thinnest = std::min(thinnest, thickness);
    if (seed.type().contactKind == ContactKind::Solid &&
        seed.solid->bounds().diagonal().norm() > 10 * thickness) {
      thinnestBending = std::min(thinnestBending, thickness);
    }
  }
  return thinnestBending == HUGE_VAL ? 0 : (dimension == 2 ? 12 : 8) * thinnest / thinnestBending;
}

// A surface that turns loses stress by the number of particles in a cell, whatever their size. So
// a lone elastic beam that has enough of them gets wider cells.
double particlesAlongWideCell(const Model& model, const Seed& seed, double spacing) {
  constexpr double leastCellsAcross = 6;
  if (model.bodies.size() > 1 || !model.walls.empty() || !seed.solid || seed.copies() > 1 ||
      !seed.type().has(materials::Hookean) || seed.type().has(materials::HasStrength) ||
      !Gaps(*seed.solid, 4 * spacing).empty()) {
    return 2;
  }
  const double thickness = 2 * seed.solid->roughVolume() / seed.solid->surfaceArea();
  const double length = std::pow(seed.solid->surfaceArea() / 2, 1.0 / (model.dimension - 1));
  return length < 7 * thickness
             ? 2
             : std::clamp(std::floor(thickness / spacing / leastCellsAcross), 2.0, 5.0);
}

}  // namespace

// Both the strain across a crack and that mean are nearly Gaussian.
double crackBandOf(const Spline& spline) {
  const double ofStrain = (spline.width - 1) / 12.0;
  const double ofMean = ofStrain + 2 / spline.inverseInertia();
  return std::sqrt(2 * M_PI * ofMean / (1 - ofStrain / ofMean));
}

GridResolution resolutionOf(const Model& model, const std::vector<Seed>& seeds,
                            const Settings& settings, double bytesPerParticle) {
  const int dimension = model.dimension;
  double alongCell = particlesAlongCell(settings.particlesPerCell, dimension);
  const bool isCurrent = model.seedingRules == SeedingRules::Current;
  ResolutionRule rule{"CellSize",
                      dimension,
                      alongCell,
                      dimension == 2 ? 1e4 : 4e4,
                      bytesPerParticle,
                      settings.memory,
                      settings.ranks.count()};
  if (isCurrent) {
    rule.wantedAcross = std::max(rule.wantedAcross, wantedAcrossThinnest(seeds, dimension));
    rule.widestWanted = sizeForSoftening(seeds, crackBandOf(settings.cubic ? cubic : quadratic));
  }
  allowForStreams(model, seeds, rule);
  double cellSize = chooseSize(settings.cellSize, seeds, rule);
  if (isCurrent && settings.cellSize == 0 && settings.particlesPerCell == 0 &&
      !settings.equilibrium) {
    const double spacing = cellSize / alongCell;
    alongCell = particlesAlongWideCell(model, seeds.front(), spacing);
    cellSize = alongCell * spacing;
  }
  return {cellSize, cellSize / alongCell};
}

}  // namespace pm::mpm
