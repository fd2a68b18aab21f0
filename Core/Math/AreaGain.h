#pragma once

#include "Core/Math/Tensor.h"

namespace pm {

/// What the area vector of a facet gains as its edges from the first corner change, with no digits
/// lost however little that is. A segment in 2D has only the first edge.
PM_PORTABLE inline Vec<double, 3> areaGained(const Vec<double, 3>& first,
                                             const Vec<double, 3>& second,
                                             const Vec<double, 3>& firstChange,
                                             const Vec<double, 3>& secondChange, int dimension) {
  if (dimension == 2) {
    return {firstChange[1], -firstChange[0], 0};
  }
  const Vec<double, 3> one = cross(first, secondChange);
  const Vec<double, 3> two =
      cross(firstChange, makeVec<double, 3>([&](int a) { return second[a] + secondChange[a]; }));
  return makeVec<double, 3>([&](int a) { return (one[a] + two[a]) / 2; });
}

/// Adds to that gain what a segment of a ring gains as its radius grows by this share.
PM_PORTABLE inline void widen(Vec<double, 3>& gain, const Vec<double, 3>& edge, double share) {
  gain[0] += share * (edge[1] + gain[0]);
  gain[1] += share * (gain[1] - edge[0]);
}

}  // namespace pm
