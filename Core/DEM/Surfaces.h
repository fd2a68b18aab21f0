#pragma once

#include <map>

#include "Core/DEM/Contact/Surface.h"
#include "Core/DEM/Lattice/Lattice.h"

namespace pm::dem {

/// All but the sites that nothing can reach, and those that have next to no material.
std::vector<bool> collidingSites(const Seed& seed, const LatticeBody& body, int dimension);

/// Turns materials into the surfaces that contact sees, and keeps each distinct one once.
class Surfaces {
 public:
  explicit Surfaces(std::vector<Interaction> interactions = {})
      : interactions_(std::move(interactions)) {}

  /// Each gives the index of every particle's surface.
  std::vector<int> ofLoose(const Seed& seed, const SeededBody& body, int dimension, bool linear);

  /// −1 for a site that does not collide, or is another rank's.
  std::vector<int> ofLattice(const Seed& seed, const LatticeBody& body, int dimension,
                             bool isStoppedByWalls);

  const std::vector<Surface>& all() const { return all_; }

  void transferSeeding(const Archive& archive) { archive.rows("Surfaces")("", all_); }

 private:
  int indexOf(const Surface& surface);
  std::vector<int> takeOver(const Surfaces& own, std::vector<int> indices,
                            const BodyOwnership& ownership);
  double dampingFor(double restitution);

  std::vector<Interaction> interactions_;
  std::vector<Surface> all_;
  std::map<std::array<double, 13>, int> indices_;
  std::map<double, double> dampingRatios_;
};

}  // namespace pm::dem
