#include "Core/Seeding/Resolution.h"

#include <algorithm>
#include <cmath>
#include <iomanip>
#include <limits>

#include "Core/Model/Error.h"
#include "Core/Seeding/FeatureSize.h"
#include "Core/Seeding/Gaps.h"

namespace pm {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

double estimateCount(const std::vector<Seed>& seeds, double spacing, int dimension) {
  double count = 0;
  for (const Seed& seed : seeds) {
    if (!seed.solid) {
      count += static_cast<double>(seed.body.shape.points.size()) * seed.copies();
      continue;
    }
    const Solid& solid = seed.aligned();
    const double filled =
        (solid.roughVolume() + spacing * solid.surfaceArea() / 2) / std::pow(spacing, dimension);
    // Seeding visits each row of the bounds, which a thin diagonal body leaves mostly empty.
    const Vector3 rows = solid.bounds().sizes() / spacing;
    count +=
        std::max({std::max(filled, 1.0) * seed.copies(), rows.y() * rows.z(), rows.maxCoeff()});
  }
  return count;
}

// `spacing`, or as much less as the features ask for and the count allows.
double spacingForFeatures(const std::vector<Seed>& seeds, const ResolutionRule& rule,
                          double spacing) {
  double wanted = spacing;
  for (const Seed& seed : seeds) {
    if (seed.solid) {
      // The tip of a slit lies only to within a spacing or so.
      const bool hasSlit = !Gaps(seed.aligned(), spacing).empty();
      wanted =
          std::min({wanted, hasSlit ? spacing / 2 : spacing,
                    smallestConcaveRadius(seed.aligned()) / rule.wantedInRadius,
                    wallThickness(seed.aligned(), wanted * rule.wantedInWall) / rule.wantedInWall});
    }
  }
  const double most = std::min(rule.affordableParticles, rule.memory / rule.bytesPerParticle / 2);
  while (wanted < spacing && estimateCount(seeds, wanted, rule.dimension) > most) {
    wanted *= 1.02;
  }
  return std::min(wanted, spacing);
}

double automaticSpacing(const std::vector<Seed>& seeds, const ResolutionRule& rule) {
  double volume = rule.addedVolume;
  double thinnest = infinity;
  double shortestSide = infinity;
  double pointSpacing = infinity;
  for (const Seed& seed : seeds) {
    if (seed.solid) {
      const Solid& solid = seed.aligned();
      volume += solid.roughVolume() * seed.copies();
      if (seed.body.insertion.streams) {
        continue;  // What has left an inlet does not keep its shape.
      }
      thinnest = std::min(thinnest, 2 * solid.roughVolume() / solid.surfaceArea());
      shortestSide = std::min(shortestSide, solid.bounds().sizes().head(rule.dimension).minCoeff());
    } else if (seed.pointSpacing > 0) {
      pointSpacing = std::min(pointSpacing, seed.pointSpacing);
    }
  }
  if (volume == 0) {
    if (pointSpacing == infinity) {
      throw Error("A lone point has no size of its own. Set ", rule.property, ".");
    }
    return pointSpacing;
  }
  const auto spacingFor = [&](double count) {
    return std::pow(volume / count, 1.0 / rule.dimension);
  };
  double spacing =
      std::clamp(std::min(thinnest / rule.wantedAcross, rule.widestWanted / rule.sizePerSpacing),
                 spacingFor(10 * rule.wantedParticles), spacingFor(rule.wantedParticles));
  spacing = std::min(spacing, rule.widestSpacing);
  if (rule.affordableParticles > 0) {
    spacing = spacingForFeatures(seeds, rule, spacing);
  }
  const double size = rule.sizePerSpacing * spacing;
  shortestSide /= rule.fittingUnit;
  const double fitted = shortestSide < size || shortestSide == infinity
                            ? size
                            : shortestSide / std::round(shortestSide / size);
  // Bare points coarser than the grid would fall apart.
  return std::max(fitted / rule.sizePerSpacing, pointSpacing == infinity ? 0 : pointSpacing);
}

double roundUpToTwoDigits(double value) {
  const double unit = std::pow(10.0, std::floor(std::log10(value)) - 1);
  return std::ceil(value / unit) * unit;
}

}  // namespace

double particlesAlongCell(int perCell, int dimension) {
  if (perCell < 0 || perCell > 1000) {
    throw Error("ParticlesPerCell is ", perCell,
                ". It must be from 1 to 1000, or 0 for 4 in 2D and 8 in 3D.");
  }
  return perCell == 0 ? 2 : std::pow(perCell, 1.0 / dimension);
}

Tiling fittedTiling(const Box& bounds, double size, int dimension) {
  Tiling tiling{bounds.min(), Vector3::Ones()};
  for (int axis = 0; axis < dimension; ++axis) {
    tiling.step[axis] =
        bounds.sizes()[axis] / std::max(std::round(bounds.sizes()[axis] / size), 1.0);
  }
  return tiling;
}

// Keeps ids, and the numbers of one rank's bonds, within an int.
double mostParticles(double fittingOnRank, int rankCount) {
  return std::min(std::min(fittingOnRank, 1e8) * rankCount, 1e9);
}

double chooseSize(double typed, const std::vector<Seed>& seeds, const ResolutionRule& rule) {
  if (typed != 0 && !(typed >= 1e-15 && typed <= 1e15)) {
    throw Error(rule.property, " is ", typed,
                ". It must be a length from 1e-15 to 1e15, or 0 for automatic.");
  }
  const double size = typed > 0 ? typed : rule.sizePerSpacing * automaticSpacing(seeds, rule);
  const auto countAt = [&](double trial) {
    return estimateCount(seeds, trial / rule.sizePerSpacing, rule.dimension);
  };
  const double allowed = mostParticles(rule.memory / rule.bytesPerParticle, rule.rankCount);
  if (countAt(size) <= allowed) {
    return size;
  }
  double fitting = size;
  while (fitting < 1e15 && countAt(fitting) > allowed) {
    fitting *= 1.02;
  }
  constexpr double gibibyte = 1 << 30;
  throw Error(std::setprecision(3), rule.property, " ", size, " would make about ", countAt(size),
              " ", rule.counted, " and need ", countAt(size) * rule.bytesPerParticle / gibibyte,
              " GiB of memory, but there is room for ", allowed, " ", rule.counted, ". ",
              fitting < 1e15
                  ? text("Set ", rule.property, " to ", roundUpToTwoDigits(fitting), " or more.")
                  : "Use fewer seed points or Copies.");
}

}  // namespace pm
