#pragma once

#include <Eigen/Geometry>
#include <algorithm>
#include <array>
#include <vector>

#include "Core/Math/Tensor.h"

namespace pm {

using Vector3 = Eigen::Vector3d;
using Matrix3 = Eigen::Matrix3d;
using Box = Eigen::AlignedBox3d;
using Points = std::vector<Vector3>;

/// A triangle in 3D. In 2D a segment, whose last corner is repeated.
using Facet = std::array<Vector3, 3>;

inline Facet segment(const Vector3& from, const Vector3& to) { return {from, to, to}; }

/// The facet's normal, as long as the facet is large. Its sign follows the order of the corners.
PM_PORTABLE inline Vector3 areaVector(const Facet& facet, int dimension) {
  const Vector3 edge = facet[1] - facet[0];
  return dimension == 2 ? Vector3(edge.cross(Vector3::UnitZ()))
                        : Vector3(0.5 * edge.cross(facet[2] - facet[0]));
}

inline Vector3 centreOf(const Facet& facet, int dimension) {
  return dimension == 2 ? Vector3((facet[0] + facet[1]) / 2)
                        : Vector3((facet[0] + facet[1] + facet[2]) / 3);
}

/// The point of a triangle or segment that is nearest to a place.
PM_PORTABLE inline Vector3 nearestOn(const Facet& facet, const Vector3& place) {
  const Vector3 normal = areaVector(facet, 3).normalized();
  bool isAbove = normal.squaredNorm() > 0.5;
  Vector3 nearest = facet[0];
  for (int corner = 0; corner < 3; ++corner) {
    const Vector3 edge = facet[(corner + 1) % 3] - facet[corner];
    const Vector3 way = place - facet[corner];
    isAbove = isAbove && edge.cross(way).dot(normal) >= 0;
    const double share = edge.isZero(0) ? 0 : clamp(way.dot(edge) / edge.squaredNorm(), 0.0, 1.0);
    if ((way - share * edge).squaredNorm() < (place - nearest).squaredNorm()) {
      nearest = facet[corner] + share * edge;
    }
  }
  return isAbove ? Vector3(place - normal.dot(place - facet[0]) * normal) : nearest;
}

inline Facet longestEdgeFirst(Facet triangle) {
  int longest = 0;
  Vector3((triangle[1] - triangle[0]).squaredNorm(), (triangle[2] - triangle[1]).squaredNorm(),
          (triangle[0] - triangle[2]).squaredNorm())
      .maxCoeff(&longest);
  std::rotate(triangle.begin(), triangle.begin() + longest, triangle.end());
  return triangle;
}

/// A segment, or a triangle by its first edge, cut in the middle.
inline std::array<Facet, 2> halvesOf(const Facet& facet, int dimension) {
  const Vector3 middle = (facet[0] + facet[1]) / 2;
  const Vector3& last = dimension == 2 ? middle : facet[2];
  return {Facet{facet[0], middle, last}, Facet{facet[1], middle, last}};
}

inline std::vector<Facet> turnedBy(const Matrix3& turn, std::vector<Facet> facets) {
  for (Facet& facet : facets) {
    facet = {turn * facet[0], turn * facet[1], turn * facet[2]};
  }
  return facets;
}

/// `small` in the upper left corner, and `last` on the rest of the diagonal.
template <int D>
Matrix3 embed(const Mat<double, D>& small, double last) {
  Matrix3 result = last * Matrix3::Identity();
  result.topLeftCorner<D, D>() = Eigen::Matrix<double, D, D, Eigen::RowMajor>::Map(small.at[0]);
  return result;
}

template <class Range>
Box boundsOf(const Range& points) {
  Box bounds;
  for (const Vector3& point : points) {
    bounds.extend(point);
  }
  return bounds;
}

inline Box widened(const Box& box, double margin) {
  return {box.min().array() - margin, box.max().array() + margin};
}

}  // namespace pm
