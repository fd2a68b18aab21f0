#pragma once

#include "Core/DEM/Lattice/Network.h"

// Sites at a lattice's boundary lie up to a spacing off the true surface. These tie them to it.
namespace pm::dem {

/// Calls visit(other site, its weight) such that the site, plus the weighted ways to the others,
/// is the material point at `offset` from it.
template <class Visit>
void forWeightsAt(const Network& network, int site, double spacing, int dimension,
                  const Vector3& offset, const Visit& visit) {
  const Points& places = network.particles.restPositions;
  // The edges of the site's cells span all directions, and on a flat face only one of them counts.
  const auto forEdges = [&](const auto& use) {
    network.forEachBond(site, [&](int bond, int other) {
      if (network.bonds[bond].restLength < 1.35 * spacing) {
        use(other, Vector3((places[other] - places[site]) / spacing));
      }
    });
  };
  Matrix3 spread = Vector3(0, 0, 3 - dimension).asDiagonal();
  forEdges([&](int /*other*/, const Vector3& way) { spread += way * way.transpose(); });
  if (!(spread.determinant() > 1e-3)) {
    return;
  }
  const Vector3 slope = spread.inverse() * offset / spacing;
  forEdges([&](int other, const Vector3& way) {
    if (std::abs(slope.dot(way)) > 1e-5) {
      visit(other, slope.dot(way));
    }
  });
}

/// For each site, the way to the centre of a sphere that touches the surface from inside. A radius
/// of 0 stands for a site that has no sphere.
Points inscribeSpheres(const Solid& solid, const LatticeBody& body, const Eigen::ArrayXd& radii,
                       int threads);

/// The pairs of sites whose spheres start near each other, on two sides of a gap.
std::vector<std::array<int, 2>> pairsAcrossGaps(const Seed& seed, const SeededBody& body,
                                                const Points& offsets, const Eigen::ArrayXd& radii);

}  // namespace pm::dem
