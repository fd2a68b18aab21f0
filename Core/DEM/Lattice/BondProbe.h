#pragma once

#include "Core/DEM/Lattice/BondGraph.h"
#include "Core/DEM/Lattice/BondLaw.h"
#include "Core/Math/Stretch.h"

namespace pm::dem {

/// The strain and energy of a few bonds of a network, with its sites where they are now.
struct BondProbe : BondGraph {
  BondCurve law;
  int dimension;
  const char* isDamaged;
  const double* dilationStiffness;
  const double* position[3];
  const double* lastPosition[3];

  /// What largestPrincipalStrain gives for a site whose bonds span too few directions.
  static constexpr double noFit = -2;

  PM_PORTABLE Vec<double, 3> way(int from, int to) const { return wayIn(position, from, to); }

  /// In the last step.
  PM_PORTABLE double growthOf(const Bond& bond) const {
    return norm(wayIn(position, bond.first, bond.second)) -
           norm(wayIn(lastPosition, bond.first, bond.second));
  }

  /// The law at the bond's present strain.
  PM_PORTABLE LawValue<double> valueOf(const Bond& bond) const {
    const double length = norm(wayIn(position, bond.first, bond.second));
    return law.at(bond.stiffness > 0 ? length / bond.restLength - 1 : 0);
  }

  /// Tension positive.
  PM_PORTABLE double pressureOf(int site) const {
    return dilationStiffness[site] * swellingOf(site);
  }

  PM_PORTABLE double largestPrincipalStrain(int site) const {
    Vec<double, 3> shape[3] = {};
    Vec<double, 3> change[3] = {};
    forEachBond(site, [&](int index, int other) {
      const Vec<double, 3> rest = restWay(site, other);
      const Vec<double, 3> now = wayIn(position, site, other);
      for (int i = 0; i < 3; ++i) {
        for (int j = 0; j < 3; ++j) {
          shape[i][j] += rest[i] * bonds[index].stiffness * rest[j];
          change[i][j] += (now[i] - rest[i]) * bonds[index].stiffness * rest[j];
        }
      }
    });
    const double scale = shape[0][0] + shape[1][1] + shape[2][2];
    shape[2][2] += (3 - dimension) * scale;
    for (Vec<double, 3>& row : shape) {
      row = makeVec<double, 3>([&](int j) { return row[j] / scale; });
    }
    const Vec<double, 3> adjugate[3] = {cross(shape[1], shape[2]), cross(shape[2], shape[0]),
                                        cross(shape[0], shape[1])};
    const double determinant = dot(shape[0], adjugate[0]);
    if (!(determinant > 1e-6)) {
      return noFit;
    }
    const auto gradient = makeMat<double, 3>(
        [&](int i, int j) { return dot(change[i], adjugate[j]) / (scale * determinant); });
    const Vec<double, 3> values = principalOf(deformed(Mat<double, 3>{}, gradient)).values;
    return sqrt(1 + max(values[0], max(values[1], values[2]))) - 1;
  }

  /// With half of each of its bonds'.
  PM_PORTABLE double energyOf(int site) const {
    const double swelling = swellingOf(site);
    double energy = dilationStiffness[site] * swelling * swelling / 2;
    forEachBond(site, [&](int index, int /*other*/) {
      const double extension = bonds[index].restLength * valueOf(bonds[index]).strain;
      energy += bonds[index].stiffness * extension * extension / 4;
    });
    return energy;
  }

 private:
  PM_PORTABLE Vec<double, 3> wayIn(const double* const* places, int from, int to) const {
    return makeVec<double, 3>(
        [&](int a) { return a < dimension ? places[a][to] - places[a][from] : 0; });
  }

  PM_PORTABLE double swellingOf(int site) const {
    double swelling = 0;
    forEachBond(site, [&](int index, int /*other*/) {
      const Bond& bond = bonds[index];
      swelling += bond.area != 0 ? bond.area * bond.restLength * valueOf(bond).strain : 0;
    });
    return swelling;
  }
};

}  // namespace pm::dem
