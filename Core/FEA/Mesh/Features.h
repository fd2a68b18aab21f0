#pragma once

#include "Core/FEA/Mesh/Domain.h"

namespace pm::fea {

/// A smooth run of the outline, or of a sharp edge, from corner to corner.
struct Curve {
  Points points;
  std::vector<double> distances;

  double length() const { return distances.back(); }
  Vector3 at(double distance) const;
};

/// What a mesh must keep of a shape, and how fine it must be to do so.
class Features {
 public:
  /// It refers to `domain`.
  explicit Features(const Domain& domain);

  const std::vector<Curve>& curves() const { return curves_; }

  /// The domain's element size, or less where it is refined, and near tight bends and short edges.
  double sizeAt(const Vector3& place) const;

  /// The least size that could tell more about the stress at a hollow or crack nearby; infinite
  /// without one.
  double finestAt(const Vector3& place) const { return bends_.at(place, dimension_); }

  /// The width of the facets that stand for a curved surface at this place; 0 if there are none.
  double facetWidthAt(const Vector3& place) const;

 private:
  using Edge = std::array<int, 2>;

  void addCurvesOf(const std::vector<Facet>& surface, const std::vector<Facet>& uncut);
  std::vector<Edge> sharpEdges(const std::vector<std::array<int, 3>>& facets, const Points& points,
                               const std::vector<Facet>& uncut);
  void addCurves(const std::vector<Edge>& edges, const Points& points);
  bool isSharp(double bend, double shorterSide) const;
  void askSize(const Vector3& place, double size);
  void noteFront(const Curve& rim);
  double finestSize() const { return size_ / (dimension_ == 2 ? 256 : 32); }
  void noteKink(const Facet& ridge, const Vector3& back, const Vector3& ahead);
  void noteBend(const Facet& ridge, const Vector3& back, const Vector3& ahead);

  const Domain& domain_;
  int dimension_;
  double size_;
  std::vector<Curve> curves_;
  SizeRequests requests_;
  SizeRequests bends_;
  std::vector<Facet> kinks_;  // The ridges between such facets.
  std::vector<double> facetWidths_;
  std::optional<BoxTree> kinkTree_;
};

}  // namespace pm::fea
