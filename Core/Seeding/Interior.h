#pragma once

#include <memory>

#include "Core/Math/BoxTree.h"

// Constructive solid geometry along rays, which needs no exact boundary of the result.
namespace pm {

/// A part of space.
class Interior {
 public:
  virtual ~Interior() = default;

  /// The x at which the ray along x through (y, z) enters, leaves, enters, … in rising order.
  virtual std::vector<double> crossings(double y, double z) const = 0;

  /// Its boundary lies on these, apart from that of particles.
  virtual std::vector<Facet> facets() const { return {}; }

  /// Whether a particle that it is made of, or has given way to, reaches into this ball.
  virtual bool hasParticleIn(const Vector3& /*centre*/, double /*radius*/) const { return false; }

  virtual bool contains(const Vector3& point) const;

  /// The same part turned about the origin, or null if it is made of cubes.
  virtual std::shared_ptr<const Interior> turned(const Matrix3& turn) const = 0;
};

using InteriorPointer = std::shared_ptr<const Interior>;

/// A closed surface, or in 2D a closed outline.
struct Shell {
  std::vector<Facet> facets;
  /// Its facets all face in or all face out. It then holds all that it winds around, even where it
  /// overlaps itself; else, what it encloses an odd number of times.
  bool isOriented = false;
  int copies = 1;                  ///< How often its surface has it.
  std::vector<int> cavityOf = {};  ///< The shells that it hollows out, in rising order.
};

InteriorPointer unionOf(const std::vector<Shell>& shells, int dimension);

/// Balls, or cubes of the same half width. There must be some.
InteriorPointer unionOf(Points centres, std::vector<double> radii, bool areRound);

InteriorPointer differenceOf(InteriorPointer whole, std::vector<InteriorPointer> removed);

}  // namespace pm
