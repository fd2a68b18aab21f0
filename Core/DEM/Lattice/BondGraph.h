#pragma once

#include "Core/Math/Tensor.h"

namespace pm::dem {

struct Bond {
  int first;
  int second;
  double stiffness;
  double restLength;
  double area;  ///< On which the pressures of its two particles act; 0 for a plain spring.

  /// That which gives it the damping ratio, alone between its two masses.
  PM_PORTABLE double dashpot(double dampingRatio, const double* masses) const {
    if (dampingRatio == 0) {
      return 0;
    }
    const double reducedMass = 1 / (1 / masses[first] + 1 / masses[second]);
    return 2 * dampingRatio * sqrt(stiffness * reducedMass);
  }

  template <class Visit>
  void forColumns(Visit& visit) {
    visit("First", first);
    visit("Second", second);
    visit("Stiffness", stiffness);
    visit("RestLength", restLength);
    visit("Area", area);
  }
};

/// The centre of a site's sphere is the site, plus the weighted ways to its carriers.
struct Carrier {
  int site;
  int other;
  double weight;

  template <class Visit>
  void forColumns(Visit& visit) {
    visit("Site", site);
    visit("Other", other);
    visit("Weight", weight);
  }
};

/// Whether two sites, or their spheres, start so near that they must never collide in one piece.
PM_PORTABLE inline bool startClose(double siteDistance, double sphereDistance, double spacing) {
  return siteDistance < 1.6 * spacing || sphereDistance < 1.25 * spacing;
}

/// The bonds of a Network as plain data, in the memory of the host or of a device.
struct BondGraph {
  const Bond* bonds;
  const int* firstIncident;
  const int* incident;
  const double* restPositions;  ///< Three for each particle.
  const int* firstCarriers;     ///< Null if there are none.
  const Carrier* carriers;
  const int* facingPairs;  ///< Two sites each, in rising order.
  int facingCount;

  /// Calls visit(other site, weight).
  template <class Visit>
  PM_PORTABLE void forEachCarrier(int site, const Visit& visit) const {
    if (firstCarriers != nullptr) {
      for (int i = firstCarriers[site]; i < firstCarriers[site + 1]; ++i) {
        visit(carriers[i].other, carriers[i].weight);
      }
    }
  }

  /// From a site to the centre of its sphere.
  PM_PORTABLE Vec<double, 3> restOffset(int site) const {
    Vec<double, 3> offset{};
    forEachCarrier(site, [&](int other, double weight) {
      offset =
          makeVec<double, 3>([&](int a) { return offset[a] + weight * restWay(site, other)[a]; });
    });
    return offset;
  }

  PM_PORTABLE bool faceEachOther(int a, int b) const {
    const int first = a < b ? a : b;
    const int second = a + b - first;
    int low = 0;
    for (int high = facingCount; low < high;) {
      const int middle = (low + high) / 2;
      const int* pair = facingPairs + 2L * middle;
      const bool isBefore = pair[0] < first || (pair[0] == first && pair[1] < second);
      low = isBefore ? middle + 1 : low;
      high = isBefore ? high : middle;
    }
    return low < facingCount && facingPairs[2L * low] == first &&
           facingPairs[2L * low + 1] == second;
  }

  /// Calls visit(bond index, the particle at its other end) for each bond of a particle.
  template <class Visit>
  PM_PORTABLE void forEachBond(int particle, const Visit& visit) const {
    prefetch(incident + firstIncident[particle] + 128);
    for (int i = firstIncident[particle]; i < firstIncident[particle + 1]; ++i) {
      const Bond& bond = bonds[incident[i]];
      prefetch(&bond + 64);  // Most callers go through the particles in order.
      visit(incident[i], bond.first + bond.second - particle);
    }
  }

  PM_PORTABLE Vec<double, 3> restWay(int from, int to) const {
    return makeVec<double, 3>(
        [&](int a) { return restPositions[3L * to + a] - restPositions[3L * from + a]; });
  }

  /// Whether two sites of one piece are left to their bonds, and so never collide: they are bonded
  /// or start close with no gap between them, and have not parted.
  PM_PORTABLE bool areJoined(int a, int b, double spacing) const {
    bool isBonded = false;
    bool hasParted = false;
    forEachBond(a, [&](int bond, int other) {
      isBonded = isBonded || other == b;
      hasParted = hasParted || (other == b && bonds[bond].stiffness == 0);
    });
    if (isBonded) {
      return !hasParted;
    }
    const Vec<double, 3> way = restWay(a, b);
    return startClose(norm(way), norm(minus(way, minus(restOffset(a), restOffset(b)))), spacing) &&
           !faceEachOther(a, b);
  }
};

}  // namespace pm::dem
