#pragma once

#include <optional>

#include "Core/Math/BoxTree.h"
#include "Core/Model/Model.h"

namespace pm {

/// The inside of a shape. Unless that has an interior of its own, a point is inside when a ray from
/// it crosses the boundary an odd number of times, so the facets may face any way.
class Solid {
 public:
  Solid(const Shape& shape, int dimension);

  int dimension() const { return dimension_; }
  const std::vector<Facet>& boundary() const { return boundary_; }
  const Box& bounds() const { return bounds_; }

  /// In 2D, the outline's length.
  double surfaceArea() const { return surfaceArea_; }

  /// To about a per cent. In 2D, the area.
  double roughVolume() const { return roughVolume_; }

  bool hasVolume() const { return roughVolume_ > 1e-7 * surfaceArea_ * bounds_.diagonal().norm(); }

  bool contains(const Vector3& point) const;
  bool hasFacetWithin(const Vector3& point, double distance) const;
  bool holdsBall(const Vector3& centre, double radius) const;

  /// Whether the straight way between two points inside crosses empty space or a crack.
  bool separates(const Vector3& from, const Vector3& to) const;
  struct SurfacePoint {
    Vector3 point;
    Vector3 normal;  ///< It may face either way.
  };
  /// Where the straight way between two points first meets the boundary or a crack.
  std::optional<SurfacePoint> firstHit(const Vector3& from, const Vector3& to) const;
  /// The nearest point of those, if it is within `distance`. Faces at which two blocks meet are
  /// not.
  std::optional<Vector3> nearestOnSurface(const Vector3& point, double distance) const;
  /// Whether some of the boundary or of a crack may lie in the box.
  bool hasSurfaceIn(const Box& box) const;
  const std::vector<Facet>& cracks() const { return cracks_; }
  const BoxTree& crackTree() const { return crackTree_; }
  const BoxTree& tree() const { return tree_; }

  std::vector<int> facetsIn(const Box& box) const { return tree_.overlapping(box); }

  /// The facets that a ray along x through `window` could cross.
  std::vector<int> facetsAlong(Box window) const;

  /// The x at which the ray through (y, z) enters, leaves, enters, … in rising order.
  void findCrossings(double y, double z, const std::vector<int>& facets,
                     std::vector<double>& crossings) const;

 private:
  double estimateVolume() const;

  std::vector<Facet> boundary_;
  std::shared_ptr<const Interior> interior_;
  int dimension_;
  BoxTree tree_;
  std::vector<Facet> cracks_;
  BoxTree crackTree_;
  double rounding_;
  Box bounds_;
  double surfaceArea_ = 0;
  double roughVolume_ = 0;
};

/// Point `index` of `count` that are spread evenly over the unit square and over each of its
/// sides: a centred Fibonacci lattice. `count` is 13, 89 or 4181.
Eigen::Vector2d spreadPoint(int index, int count);

}  // namespace pm
