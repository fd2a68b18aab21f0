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

/// The bonds of a Network as plain data, in the memory of the host or of a device.
struct BondGraph {
  const Bond* bonds;
  const int* firstIncident;
  const int* incident;
  const double* restPositions;  ///< Three for each particle.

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
  /// or start close, and have not parted.
  PM_PORTABLE bool areJoined(int a, int b, double spacing) const {
    constexpr double closeInSpacings = 1.6;
    bool isBonded = false;
    bool hasParted = false;
    forEachBond(a, [&](int bond, int other) {
      isBonded = isBonded || other == b;
      hasParted = hasParted || (other == b && bonds[bond].stiffness == 0);
    });
    return !hasParted && (isBonded || norm(restWay(a, b)) < closeInSpacings * spacing);
  }
};

}  // namespace pm::dem
