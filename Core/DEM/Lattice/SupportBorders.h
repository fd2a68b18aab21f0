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
  // From the border; below 0 behind it.
  struct Distance {
    double value;
    bool isOfFace;  // Behind it there is no material.
  };
  using Distances = std::map<int, Distance>;

  const Seed& seedOf(int site) const { return seeds_[scene_.network.particles.bodies[site]]; }
  bool takesPart(int site) const;
  void addFaces(const Support& support, const Selection& selection, Distances& distances) const;
  void addInside(const Support& support, const Selection& selection, Distances& distances,
                 std::vector<int>& held) const;
  void stiffen(int bond, int site, const Distance& held, double free);

  Scene& scene_;
  const std::vector<Seed>& seeds_;
  std::set<int> changedBonds_;
  std::set<int> misplaced_;
};

}  // namespace pm::dem
