#pragma once

#include "Core/Math/Tensor.h"

namespace pm::mpm {

/// Along each axis: the highest wall that has particles above it, and the lowest with some below.
struct Backs {
  Vec<double, 3> highest = {-1e300, -1e300, -1e300};
  Vec<double, 3> lowest = {1e300, 1e300, 1e300};

  /// For a particle at `place` along the axis, and the `way` to it from its wall; 0 if it has none.
  /// Returns the axis's bit if it is below the wall.
  PM_PORTABLE int include(int axis, double place, float way) {
    highest[axis] = way > 0 ? max(highest[axis], place - way) : highest[axis];
    lowest[axis] = way < 0 ? min(lowest[axis], place - way) : lowest[axis];
    return way < 0 ? 1 << axis : 0;
  }

  PM_PORTABLE void include(const Backs& other) {
    for (int axis = 0; axis < 3; ++axis) {
      highest[axis] = max(highest[axis], other.highest[axis]);
      lowest[axis] = min(lowest[axis], other.lowest[axis]);
    }
  }

  /// A bit for each axis along which particles lie back to back, and not face to face.
  PM_PORTABLE int twoSidedAxes() const {
    return sumOver<3>([&](int axis) { return highest[axis] > lowest[axis] - 1 ? 1 << axis : 0; });
  }
};

/// Of a particle that is below a wall along these of the two-sided axes.
constexpr int sideBelow(int axes) { return (axes ^ (axes >> 1) ^ (axes >> 2)) & 1; }

}  // namespace pm::mpm
