#pragma once

#include "Core/DEM/Lattice/Network.h"

// Sites at a lattice's boundary lie up to a spacing off the true surface. These tie them to it.
namespace pm::dem {

/// For each site, the way to the centre of a sphere that touches the surface from inside. A radius
/// of 0 stands for a site that has no sphere.
Points inscribeSpheres(const Solid& solid, const LatticeBody& body, const Eigen::ArrayXd& radii,
                       int threads);

/// The pairs of sites whose spheres start near each other, on two sides of a gap.
std::vector<std::array<int, 2>> pairsAcrossGaps(const Seed& seed, const SeededBody& body,
                                                const Points& offsets, const Eigen::ArrayXd& radii);

}  // namespace pm::dem
