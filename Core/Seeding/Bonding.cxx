#include "Core/Seeding/Bonding.h"

#include <algorithm>

#include "Core/Math/DisjointSets.h"
#include "Core/Model/Error.h"

namespace pm {
namespace {

std::vector<SurfacePatch> patchesAgainst(const Seed& seed, const Seed& other, double spacing) {
  const double gap =
      std::max(seed.body.shape.rounding + other.body.shape.rounding, widestSeam * spacing);
  if (seed.solid->bounds().exteriorDistance(other.solid->bounds()) > gap) {
    return {};
  }
  std::vector<SurfacePatch> patches =
      surfaceIn(*seed.solid, boxRegion(other.solid->bounds()), gap, spacing);
  const auto isApart = [&](const SurfacePatch& patch) {
    return !other.solid->contains(patch.centre + gap * patch.normal);
  };
  patches.erase(std::remove_if(patches.begin(), patches.end(), isApart), patches.end());
  return patches;
}

}  // namespace

std::vector<Seam> seamsOf(const std::vector<Seed>& seeds, double spacing,
                          std::vector<std::string>& warnings, bool isMeshed) {
  const auto canBond = [&](const Seed& seed) {
    return seed.solid && (isMeshed || seed.type().demForm == DemForm::ElasticLattice) &&
           seed.body.insertion.copies == 0;
  };
  const auto isSoil = [&](int body) { return seeds[body].type().has(materials::IsSoil); };
  const int count = static_cast<int>(seeds.size());
  std::vector<Seam> seams;
  std::vector<bool> touches(count);
  for (int body = 0; body < count; ++body) {
    const bool bonds = seeds[body].body.bondsToTouching;
    if (bonds && !canBond(seeds[body])) {
      throw Error(
          "Body ", body,
          ": BondToTouching needs an Elastic body with a shape, or a Brittle one, and no Copies. ",
          "Turn it off, ", "or append the points to those of the other body.");
    }
    for (int other = 0; other < count && canBond(seeds[body]); ++other) {
      if (other != body && canBond(seeds[other]) &&
          (bonds || seeds[other].body.bondsToTouching || (isSoil(body) && isSoil(other)))) {
        Seam seam{body, other, patchesAgainst(seeds[body], seeds[other], spacing)};
        if (!seam.patches.empty()) {
          seams.push_back(std::move(seam));
          touches[body] = touches[other] = true;
        }
      }
    }
  }
  for (int body = 0; body < count; ++body) {
    if (seeds[body].body.bondsToTouching && !touches[body]) {
      warnings.push_back(text(
          "Body ", body, " has BondToTouching on, but touches no Elastic body. Close the gap."));
    }
  }
  return seams;
}

std::vector<std::vector<int>> bondedGroups(std::size_t bodyCount, const std::vector<Seam>& seams) {
  DisjointSets groups(bodyCount);
  for (const Seam& seam : seams) {
    groups.join(seam.body, seam.other);
  }
  return groups.sets();
}

}  // namespace pm
