#pragma once

#include "Core/Model/Model.h"

namespace pm::fea {

/// The corners at the ends of each edge, in the order of the middle nodes.
constexpr std::array<std::array<int, 2>, 6> edgeCorners = {
    {{0, 1}, {1, 2}, {2, 0}, {0, 3}, {1, 3}, {2, 3}}};

constexpr int edgeCount(int dimension) { return dimension == 2 ? 3 : 6; }

/// An isoparametric triangle of 6 nodes, or tetrahedron of 10.
template <int D>
class Element {
 public:
  static constexpr int nodeCount = D + 1 + edgeCount(D);
  using Place = Eigen::Matrix<double, D + 1, 1>;  ///< Barycentric.
  using Vector = Eigen::Matrix<double, D, 1>;
  using Matrix = Eigen::Matrix<double, D, D>;
  using NodeVectors = Eigen::Matrix<double, D, nodeCount>;

  /// Gauss point i of D + 1, each of equal weight, has `gaussNear` for coordinate i.
  static constexpr double gaussFar = D == 2 ? 1.0 / 6 : 0.1381966011250105;
  static constexpr double gaussNear = 1 - D * gaussFar;
  static Place gaussPoint(int i) {
    return Place::Constant(gaussFar) + (gaussNear - gaussFar) * Place::Unit(i);
  }

  static Place placeOf(int node) {
    if (node <= D) {
      return Place::Unit(node);
    }
    const auto [from, to] = edgeCorners[node - D - 1];
    return (Place::Unit(from) + Place::Unit(to)) / 2;
  }

  /// The weights of the Gauss points in their linear trend at a node.
  static Place trendAt(int node) {
    return (placeOf(node).array() - gaussFar) / (gaussNear - gaussFar);
  }

  static Eigen::Matrix<double, nodeCount, 1> shapeAt(const Place& place) {
    Eigen::Matrix<double, nodeCount, 1> shape;
    shape.template head<D + 1>() = place.array() * (2 * place.array() - 1);
    for (int edge = 0; edge < edgeCount(D); ++edge) {
      shape[D + 1 + edge] = 4 * place[edgeCorners[edge][0]] * place[edgeCorners[edge][1]];
    }
    return shape;
  }

  Element(const SimplexMesh& mesh, Eigen::Index cell)
      : nodes_(mesh.cells.col(cell)),
        origin_(mesh.nodes[nodes_[0]]),
        positions_(relative(mesh.nodes)) {}

  int node(int i) const { return nodes_[i]; }

  /// The values at its nodes, less that at the first.
  NodeVectors relative(const Points& values) const {
    NodeVectors result;
    for (int i = 0; i < nodeCount; ++i) {
      result.col(i) = (values[nodes_[i]] - values[nodes_[0]]).template head<D>();
    }
    return result;
  }

  Vector3 positionAt(const Place& place) const {
    Vector3 position = origin_;
    position.head<D>() += positions_ * shapeAt(place);
    return position;
  }

  struct Local {
    NodeVectors gradients;                  ///< Of the shape functions.
    Eigen::Matrix<double, D, D + 1> faces;  ///< Outward area vectors, opposite each corner.
    double volume;
  };

  /// Areas and volume are those that the element would have if it were everywhere as it is here.
  Local at(const Place& place) const {
    Eigen::Matrix<double, D, D + 1> coordinates;
    coordinates << -Vector::Ones(), Matrix::Identity();
    NodeVectors slopes;
    for (int corner = 0; corner <= D; ++corner) {
      slopes.col(corner) = (4 * place[corner] - 1) * coordinates.col(corner);
    }
    for (int edge = 0; edge < edgeCount(D); ++edge) {
      const auto [a, b] = edgeCorners[edge];
      slopes.col(D + 1 + edge) =
          4 * (place[a] * coordinates.col(b) + place[b] * coordinates.col(a));
    }
    const Matrix jacobian = slopes.lazyProduct(positions_.transpose());
    const Matrix inverse = jacobian.inverse();
    const double volume = jacobian.determinant() / (D == 2 ? 2 : 6);
    return {inverse.lazyProduct(slopes), -D * volume * inverse * coordinates, volume};
  }

 private:
  Eigen::Matrix<int, nodeCount, 1> nodes_;
  Vector3 origin_;
  NodeVectors positions_;
};

}  // namespace pm::fea
