#pragma once

#include <map>
#include <optional>

#include "Core/MPM/Particles/SeededPoints.h"
#include "Core/Math/BoxTree.h"
#include "Core/Seeding/Ball.h"

namespace pm::mpm {

/// The true surface of a Rigid body at rest, in cells. The grid sees it only to within a fraction
/// of a cell, and two bodies that cannot yield would jam on that roughness.
class RigidSurface {
 public:
  /// The body must have a shape.
  RigidSurface(const SeededPoints& seededPoints, int body);

  /// From the body's particle to the nearest place on the surface; 0 if that is far.
  Vector3 wayFrom(int particle) const { return ways_[particle].cast<double>(); }

  /// The same, or the way to a corner of the surface beside it if that reaches farther `along`.
  Vector3 farthestFrom(int particle, const Vector3& along) const;

  struct Nearest {
    Vector3 way;  ///< From the surface.
    bool isOverFace;
  };
  std::optional<Nearest> nearestTo(const Vector3& place, double range) const;
  /// The nearest place on each facet that may lie within range, or on the ball.
  Points feetOf(const Vector3& place, double range) const;

  /// The sphere or circle that its facets stand for, if they do.
  const std::optional<Ball>& ball() const { return ball_; }

 private:
  int dimension_;
  std::vector<Facet> facets_;
  BoxTree tree_;
  std::optional<Ball> ball_;
  std::vector<Eigen::Vector3f> ways_;
  std::multimap<int, Vector3> waysToCorners_;
};

}  // namespace pm::mpm
