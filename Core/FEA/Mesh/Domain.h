#pragma once

#include "Core/FEA/Mesh/Sizes.h"
#include "Core/Seeding/Seed.h"

namespace pm::fea {

/// The solids that get one mesh: a body, or several that are bonded.
class Domain {
 public:
  /// It refers to `seeds` and `refinement`. `size` is that of the elements where none is finer.
  Domain(const Model& model, const std::vector<Seed>& seeds, std::vector<int> bodies, double size,
         const SizeField& refinement);

  int dimension() const { return dimension_; }
  double size() const { return size_; }
  double refinedSizeAt(const Vector3& place) const { return refinement_.at(place); }

  /// Curves and faces that are nearer to each other than this are meshed as one.
  double leastGap() const;

  const Box& bounds() const { return bounds_; }
  const std::vector<Facet>& facets() const { return facets_; }
  const BoxTree& facetTree() const { return tree_; }
  /// Those of the solids. They are among the facets too.
  const std::vector<Facet>& cracks() const { return cracks_; }

  /// Whether a facet has its own solid on both sides, or beyond a gap under leastGap().
  bool isSlit(int facet) const { return isSlit_[facet]; }
  std::vector<Facet> slits() const;

  std::vector<const Solid*> solids() const;
  std::vector<const Shape*> shapes() const;

  /// The first body that holds the point, or −1.
  int bodyAt(const Vector3& point) const;

  /// Of length 1, or 0 between two solids and in a slit.
  Vector3 outwardNormal(int facet) const;

  struct Foot {
    Vector3 point;
    int facet;
  };
  Foot nearestOnSurface(const Vector3& place) const;
  bool isNearSurface(const Vector3& place, double distance) const;

  /// Those of supports and loads, each at most 0 where it selects. The mesh follows their borders.
  const std::vector<Region>& regions() const { return regions_; }

 private:
  const std::vector<Facet>& gatherFacets();

  const std::vector<Seed>& seeds_;
  std::vector<int> bodies_;
  int dimension_;
  double size_;
  const SizeField& refinement_;
  std::vector<Facet> facets_;
  std::vector<Facet> cracks_;
  std::vector<bool> isSlit_;
  BoxTree tree_;
  Box bounds_;
  std::vector<Region> regions_;
};

/// Where `region` ends between two values, of which one maps into it: the last that still does.
template <class Value, class Map>
Value borderBetween(Value inside, Value outside, const Region& region, const Map& pointAt) {
  if (region(pointAt(inside)) > 0) {
    std::swap(inside, outside);
  }
  for (int round = 0; round < 20; ++round) {
    const Value middle = (inside + outside) / 2;
    (region(pointAt(middle)) > 0 ? outside : inside) = middle;
  }
  return inside;
}

}  // namespace pm::fea
