#include "Core/DEM/Lattice/SupportBorders.h"

#include "Core/DEM/Lattice/StandIns.h"
#include "Core/Seeding/OwnAxes.h"

namespace pm::dem {

bool SupportBorders::takesPart(int site) const {
  return seedOf(site).rules == SeedingRules::Current && isBondedSolid(seedOf(site));
}

// Those that it holds along their normal.
void SupportBorders::addFaces(const Support& support, const Selection& selection,
                              Distances& distances) const {
  const Vector3 fixed =
      Vector3::NullaryExpr([&](Eigen::Index a) { return support.fixedAxes[a] ? 1 : 0; });
  const Points& places = scene_.network.particles.restPositions;
  std::map<int, double> nearest;  // Along the face, to the patch that gave a site its distance.
  for (const SurfaceGrip& grip : selection.surface) {
    const SurfacePatch& patch = grip.patch;
    const auto measure = [&](int site) {
      const Vector3 way = patch.centre - places[site];
      const double aside = way.cross(patch.normal).norm();
      if (double& least = nearest.try_emplace(site, HUGE_VAL).first->second; aside < least) {
        least = aside;
        distances[site] = {way.dot(patch.normal), true};
      }
      return way.dot(patch.normal) / scene_.partOf(site).spacing;
    };
    for (const Share& share : grip.shares) {
      if (patch.area > 0 && fixed.dot(patch.normal.cwiseAbs2()) > 0.8 &&
          takesPart(share.particle)) {
        // One just under the face is held, and has bonds beyond this cell.
        if (const double depth = measure(share.particle); depth > 1e-3 && depth <= faceHoldDepth) {
          scene_.network.forEachBond(share.particle,
                                     [&](int /*bond*/, int other) { measure(other); });
        }
      }
    }
  }
}

void SupportBorders::addInside(const Support& support, const Selection& selection,
                               Distances& distances, std::vector<int>& held) const {
  const Network& network = scene_.network;
  for (const int site : withNeighbours(network, withNeighbours(network, selection.inside))) {
    if (!takesPart(site)) {
      continue;
    }
    const auto fixed = support.fixedAxes.begin();
    if (std::count(fixed, fixed + seedOf(site).solid->dimension(), false) > 0) {
      distances.erase(site);
      continue;
    }
    double distance = HUGE_VAL;
    for (const Target& target : support.targets) {
      if (target.body == network.particles.bodies[site]) {
        distance = std::min(distance, target.region(network.particles.restPositions[site]));
      }
    }
    distances[site] = {distance, false};
    if (distance <= faceHoldDepth * scene_.partOf(site).spacing &&
        !seedOf(site).type().has(materials::Breaks)) {
      held.push_back(site);
    }
  }
}

void SupportBorders::stiffen(int bond, int site, const Distance& held, double free) {
  // A softer bond strains more than the material, and a brittle one would break for that.
  const double most = seedOf(site).type().has(materials::Breaks) ? 1 : 2;
  const double part = std::clamp(free / (free - held.value), faceHoldDepth, most);
  if (std::abs(part - 1) > 1e-3 && changedBonds_.insert(bond).second) {
    // A bond across a face has only its part of a cell's stiffness to begin with.
    scene_.network.bonds[bond].stiffness /= part * (held.isOfFace ? std::min(part, 1.0) : 1);
    scene_.network.bonds[bond].area /= std::max(part, 1.0);
  }
}

void SupportBorders::add(const Support& support, const Selection& selection,
                         std::vector<int>& held) {
  Distances distances;
  addFaces(support, selection, distances);
  addInside(support, selection, distances, held);
  std::sort(held.begin(), held.end());
  held.erase(std::unique(held.begin(), held.end()), held.end());
  for (const int site : held) {
    const auto own = distances.find(site);
    // Deep in a held region, a site is where it should be.
    const double spacing = scene_.partOf(site).spacing;
    if (own != distances.end() && std::abs(own->second.value) > 1e-3 * spacing &&
        own->second.value > -spacing) {
      misplaced_.insert(site);
    }
    scene_.network.forEachBond(site, [&](int bond, int other) {
      const auto free = distances.find(other);
      if (own != distances.end() && free != distances.end() &&
          free->second.value > std::max(own->second.value, 0.0) &&
          !std::binary_search(held.begin(), held.end(), other)) {
        stiffen(bond, site, own->second, free->second.value);
      }
    });
  }
}

}  // namespace pm::dem
