#pragma once

#include "Core/Seeding/Seed.h"

namespace pm {

/// What never changes about the particles of a run. A particle's id is its index here.
struct Particles {
  Points restPositions;
  std::vector<int> bodies;
  std::vector<double> masses;
  std::vector<double> volumes;
  std::vector<double> radii;

  int count() const { return static_cast<int>(restPositions.size()); }

  /// Calls visit(name, list) for each.
  template <class Visit>
  void forLists(const Visit& visit) {
    visit("RestPosition", restPositions);
    visit("Body", bodies);
    visit("Mass", masses);
    visit("Volume", volumes);
    visit("Radius", radii);
  }

  void append(const SeededBody& body, int bodyIndex) {
    restPositions.insert(restPositions.end(), body.positions.begin(), body.positions.end());
    bodies.resize(restPositions.size(), bodyIndex);
    masses.insert(masses.end(), body.masses.begin(), body.masses.end());
    volumes.insert(volumes.end(), body.volumes.begin(), body.volumes.end());
    radii.insert(radii.end(), body.radii.begin(), body.radii.end());
  }
};

}  // namespace pm
