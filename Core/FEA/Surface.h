#pragma once

#include "Core/FEA/Mesh/Topology.h"
#include "Core/FEA/Scene.h"

namespace pm::fea {

/// A quadratic face of the mesh's surface.
struct OuterFace {
  Face face;
  int body;
  int dimension;
  /// The corners, in the order in which areaVector points outwards; then the middles of the edges
  /// 01, 12 and 20.
  std::array<int, 6> nodes;
  double size;

  int nodeCount() const { return 3 * (dimension - 1); }
  /// Barycentric.
  Vector3 placeOf(int node) const;

  struct Point {
    Eigen::Matrix<double, 6, 1> shape;
    Vector3 position;
    Eigen::Matrix<double, 3, 2> tangents;  ///< Towards corners 1 and 2; in 2D the second is z.
    Vector3 area;                          ///< As the whole face would have it.
  };
  Point at(const Vector3& place, const Points& positions) const;
};

/// Without those on a seam between bonded bodies, or on the axis of a ring.
std::vector<OuterFace> outerFacesOf(const Scene& scene);

/// For each node, the first of those that are tied to it.
std::vector<int> jointsOf(const Scene& scene);

std::vector<int> nodesOnAxisOf(const Scene& scene);

}  // namespace pm::fea
