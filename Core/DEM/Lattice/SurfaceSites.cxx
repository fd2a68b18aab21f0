#include "Core/DEM/Lattice/SurfaceSites.h"

#include "Core/Platform/Threads.h"
#include "Core/Seeding/Gaps.h"
#include "Core/Stepping/SurfaceSample.h"

namespace pm::dem {

Points inscribeSpheres(const Solid& solid, const LatticeBody& body, const Eigen::ArrayXd& radii,
                       int threads) {
  const SeededBody& sites = body.particles;
  std::vector<char> isBesideSliver(sites.count());
  for (const Bond& bond : body.bonds) {
    for (const auto& [one, other] :
         {std::pair(bond.first, bond.second), {bond.second, bond.first}}) {
      if (sites.volumes[other] < leastCollidingShare * sites.volumes[one]) {
        isBesideSliver[one] = 1;
      }
    }
  }
  Points offsets(sites.count(), Vector3::Zero());
  parallelForEach(sites.count(), threads, [&](int site) {
    const Vector3& position = sites.positions[site];
    const double radius = radii[site];
    if (radius == 0 ||
        (sites.insidePlaces[site] == position &&
         !solid.hasSurfaceIn({position.array() - radius, position.array() + radius}))) {
      return;
    }
    Vector3 centre =
        nearestMaterialPoint(solid, sites.insidePlaces[site], position, sites.spacing).point;
    centre += 0.02 * (sites.insidePlaces[site] - centre);
    // It stands in for a neighbour that has no sphere, and so may have to move out.
    double reach = isBesideSliver[site] != 0 ? sites.spacing : radius;
    for (int round = 0; round < 4; ++round, reach = 0.999 * radius) {
      const auto nearest = solid.nearestOnSurface(centre, reach);
      if (!nearest) {
        break;
      }
      centre = *nearest + radius * (centre - *nearest).normalized();
    }
    // A wall may be thinner than the sphere.
    const bool isInside =
        solid.contains(centre) && !solid.separates(centre, sites.insidePlaces[site]);
    offsets[site] = (isInside ? centre : sites.insidePlaces[site]) - position;
  });
  return offsets;
}

std::vector<std::array<int, 2>> pairsAcrossGaps(const Seed& seed, const SeededBody& body,
                                                const Points& offsets,
                                                const Eigen::ArrayXd& radii) {
  const Gaps gaps(*seed.solid, 4 * body.spacing, seed.subdomain.window);
  std::vector<int> sites;
  Points centres;
  for (int site = 0; site < body.count(); ++site) {
    const Vector3 centre = body.positions[site] + offsets[site];
    if (radii[site] > 0 && gaps.areWithin(centre, 1.5 * body.spacing)) {
      sites.push_back(site);
      centres.push_back(centre);
    }
  }
  const BoxTree tree(centres);
  std::vector<std::array<int, 2>> pairs;
  for (std::size_t i = 0; i < sites.size(); ++i) {
    for (const int j : tree.within(centres[i], 4 * body.spacing)) {
      if (sites[j] > sites[i] &&
          startClose((body.positions[sites[j]] - body.positions[sites[i]]).norm(),
                     (centres[j] - centres[i]).norm(), body.spacing) &&
          seed.solid->separates(centres[i], centres[j])) {
        pairs.push_back({sites[i], sites[j]});
      }
    }
  }
  return pairs;
}

}  // namespace pm::dem
