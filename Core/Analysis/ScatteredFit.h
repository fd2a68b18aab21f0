#pragma once

#include "Core/Math/BoxTree.h"
#include "Core/Seeding/Seed.h"

namespace pm {

/// Interpolates between scattered points by moving least squares. It passes through each point's
/// own value, and is exact for a linear field, just beyond the last points too.
class ScatteredFit {
 public:
  explicit ScatteredFit(Points points);

  /// The weight of each near point's value at `place`; the nearest comes first.
  std::vector<Share> sharesAt(const Vector3& place) const;

  const Points& points() const { return points_; }

  /// The usual distance between neighbours; 0 for a lone point.
  double spacing() const { return spacing_; }

 private:
  Points points_;
  BoxTree tree_;
  double spacing_;
  int neighbours_;
};

}  // namespace pm
