#pragma once

#include "Core/FEA/Surface.h"
#include "Core/Implicit/ContactPoint.h"

namespace pm::fea {

/// Finds what the surface of a mesh faces: walls, and bodies that it is not bonded to.
///
/// Rays go out from quadrature points along the normal (Poulios and Renard 2015). Each node takes
/// the mean of the gaps around it, as in the mortar method, weighted by linear functions on the
/// pieces between the nodes (Puso, Laursen and Solberg 2008). Of two bodies the finer one casts
/// rays.
class ContactPairs {
 public:
  /// It refers to `scene`. Throws if a wall passes through a body.
  ContactPairs(const Scene& scene, bool isLinear, int threads);

  /// In order of node, and of what it faces.
  std::vector<statics::ContactPoint> find(const statics::ContactSearch& search) const;

  /// For each node, the size that would resolve the patch of contact that it is in; or infinity.
  std::vector<double> sizesFor(const Eigen::MatrixXd& pressures) const;

  const std::vector<OuterFace>& faces() const { return faces_; }
  bool castsRaysAt(int body, int other) const { return ranks_[body] < ranks_[other]; }
  double frictionBetween(int body, int other) const;
  double stiffnessOf(const OuterFace& face) const;

 private:
  struct Shape;
  struct Ray;
  struct Hit;

  Shape shapeAt(const statics::ContactSearch& search) const;
  std::vector<Hit> hitsFrom(int index, const Shape& shape,
                            const statics::ContactSearch& search) const;
  void castAtWall(int wall, const Ray& ray, const statics::ContactSearch& search,
                  Hit& nearest) const;
  void castAtBodies(const Ray& ray, const Shape& shape, Hit& nearest) const;
  bool wasInFront(const Ray& ray, double gap) const;

  const Scene& scene_;
  int dimension_;
  bool isLinear_;
  std::vector<OuterFace> faces_;
  std::vector<int> ranks_;  // By body; bonded ones share theirs.
  std::vector<Facet> restPieces_;
  BoxTree restTree_;
  std::vector<BoxTree> wallTrees_;
};

}  // namespace pm::fea
