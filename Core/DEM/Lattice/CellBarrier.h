#pragma once

#include <array>

#include "Core/Math/Tensor.h"

// Bonds alone cannot tell a cell from its mirror image, so one that is pressed flat snaps through.
// Each triangle, and the tetrahedron at each corner of a box, therefore resists the loss of more
// than a quarter of its volume, with the energy ⅓·barrierStiffness·μV·(barrierOnset − J)³.
namespace pm::dem {

constexpr double barrierOnset = 0.75;
/// The pressure then follows that of a neo-Hookean solid down to about a third of the volume.
constexpr double barrierStiffness = 25;
/// No cell is near the onset unless a bond's rest length is over this many times its length.
constexpr double squeezedBondRatio = 1.08;

struct LatticeCell {
  std::array<int, 8> corners;  ///< As in LatticeSites.
  double modulus;              ///< μV.

  template <class Visit>
  void forColumns(Visit& visit) {
    visit("Corners", corners);
    visit("Modulus", modulus);
  }
};

PM_PORTABLE inline int simplicesInCell(int dimension) { return dimension == 2 ? 1 : 8; }

/// One simplex of a cell, where it is now. A triangle has the z axis for its last edge.
struct Simplex {
  int sites[4];
  Vec<double, 3> edges[3];  ///< From the first site to the others.
  double restVolume;        ///< The triple product of those at rest.
  double volumeRatio;
  double stiffness;

  /// restWay and way are given two sites.
  template <class RestWay, class Way>
  PM_PORTABLE Simplex(const LatticeCell& cell, int number, int dimension, const RestWay& restWay,
                      const Way& way)
      : sites{cell.corners[number]},
        stiffness(barrierStiffness * cell.modulus / simplicesInCell(dimension)) {
    Vec<double, 3> rest[3];
    edges[2] = rest[2] = {0, 0, 1};
    for (int edge = 0; edge < dimension; ++edge) {
      sites[edge + 1] = cell.corners[number ^ 1 << edge];
      rest[edge] = restWay(sites[0], sites[edge + 1]);
      edges[edge] = way(sites[0], sites[edge + 1]);
    }
    restVolume = dot(rest[0], cross(rest[1], rest[2]));
    volumeRatio = dot(edges[0], cross(edges[1], edges[2])) / restVolume;
  }

  /// The rest matter only if this is above 0.
  PM_PORTABLE double shortfall() const { return barrierOnset - volumeRatio; }
  PM_PORTABLE double energy() const { return pressure() * shortfall() / 3; }
  /// Times the volume at rest.
  PM_PORTABLE double pressure() const { return stiffness * shortfall() * shortfall(); }
  /// Of the volume ratio, by the far end of an edge.
  PM_PORTABLE Vec<double, 3> gradient(int edge) const {
    const Vec<double, 3> face = cross(edges[(edge + 1) % 3], edges[(edge + 2) % 3]);
    return makeVec<double, 3>([&](int a) { return face[a] / restVolume; });
  }

  /// Calls add(site, force), and returns by about how much the lattice has stiffened.
  template <class Add>
  PM_PORTABLE double push(int dimension, const Add& add) const {
    Vec<double, 3> sum{};
    for (int edge = 0; edge < dimension; ++edge) {
      const Vec<double, 3> slope = gradient(edge);
      const auto force = makeVec<double, 3>([&](int a) { return pressure() * slope[a]; });
      add(sites[edge + 1], force);
      sum = minus(sum, force);
    }
    add(sites[0], sum);
    return 1 + 1.5 * barrierStiffness * shortfall();
  }
};

}  // namespace pm::dem
