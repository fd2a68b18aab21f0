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
  explicit Features(const Domain& domain);

  const std::vector<Curve>& curves() const { return curves_; }

  /// The domain's element size, or less near tight bends and short edges.
  double sizeAt(const Vector3& place) const;

 private:
  using Edge = std::array<int, 2>;

  std::vector<Edge> sharpEdges(const std::vector<std::array<int, 3>>& facets, const Points& points,
                               const std::vector<Facet>& uncut);
  void addCurves(const std::vector<Edge>& edges, const Points& points);
  bool isSharp(double bend, double shorterSide) const;
  void askSize(const Vector3& place, double size);
  void keepFinest();

  int dimension_;
  double size_;
  std::vector<Curve> curves_;
  Points finePlaces_;
  std::vector<double> fineSizes_;
  std::optional<BoxTree> fineTree_;
};

}  // namespace pm::fea
