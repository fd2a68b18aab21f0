#pragma once

#include <set>

#include "Core/DEM/Scene.h"
#include "Core/Seeding/Selector.h"

namespace pm::dem {

/// Makes supports end where their regions do, and not at the nearest site: each bond from a held
/// site to a free one gets the stiffness of its part beyond that border (after Shortley and
/// Weller).
class SupportBorders {
 public:
  /// It refers to its arguments.
  SupportBorders(Scene& scene, const std::vector<Seed>& seeds) : scene_(scene), seeds_(seeds) {}

  /// It may add to the sites that the support holds, so that no bond has next to no free part.
  void add(const Support& support, const Selection& selection, std::vector<int>& held);

  /// The held sites that stand for a place beside them, in rising order.
  std::vector<int> misplacedSites() const { return {misplaced_.begin(), misplaced_.end()}; }

 private:
  const Seed& seedOf(int site) const { return seeds_[scene_.network.particles.bodies[site]]; }
  bool takesPart(int site) const;
  std::map<int, double> depthsUnderFaces(const Support& support, const Selection& selection) const;
  void endAtFaces(const Support& support, const Selection& selection, const std::set<int>& held);
  std::optional<double> entryOn(const Support& support, int free, int held, double lengths) const;
  void endInside(const Support& support, const Selection& selection, std::set<int>& held);
  /// `part` of the bond is free. Behind a face there is no material.
  void stiffen(int bond, int site, double part, bool isOfFace);

  Scene& scene_;
  const std::vector<Seed>& seeds_;
  std::set<int> changedBonds_;
  std::set<int> misplaced_;
};

}  // namespace pm::dem
