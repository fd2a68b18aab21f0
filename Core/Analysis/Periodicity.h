#pragma once

#include <cmath>

#include "Core/Math/Geometry.h"

namespace pm::bulk {

/// The periodic cell of a frame; by default there is none.
struct Periodicity {
  Vector3 low = Vector3::Zero();
  Vector3 periods = Vector3::Zero();  ///< 0 along an axis that is not periodic.

  bool wraps(int axis) const { return periods[axis] > 0; }

  /// The same place within the cell, faces included.
  Vector3 wrapped(Vector3 place) const {
    for (int axis = 0; axis < 3; ++axis) {
      const double way = place[axis] - low[axis];
      if (wraps(axis) && (way < 0 || way > periods[axis])) {
        place[axis] -= periods[axis] * std::floor(way / periods[axis]);
      }
    }
    return place;
  }

  /// The shortest way between the same two places.
  Vector3 shortest(Vector3 way) const {
    for (int axis = 0; axis < 3; ++axis) {
      way[axis] -= wraps(axis) ? periods[axis] * std::round(way[axis] / periods[axis]) : 0;
    }
    return way;
  }
};

}  // namespace pm::bulk
