#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "Core/Math/Geometry.h"
#include "Core/Platform/Portable.h"

namespace pm::dem {

/// The places in a box, and those farther than `depth` along `down`.
struct SphereRegion {
  Vector3 low = Vector3::Constant(HUGE_VAL);
  Vector3 high = Vector3::Constant(-HUGE_VAL);
  Vector3 down = Vector3::Zero();
  double depth = HUGE_VAL;

  static SphereRegion below(const Vector3& down, double depth) {
    SphereRegion region;
    region.down = down;
    region.depth = depth;
    return region;
  }

  PM_PORTABLE bool contains(const Vector3& place) const {
    return down.dot(place) >= depth ||
           ((place - low).minCoeff() >= 0 && (high - place).minCoeff() >= 0);
  }
};

/// Brings the spheres in a region up to date, which they are not while a device has them. Returns
/// their slots, or nothing if all particles are up to date.
using SphereFetcher = std::function<std::optional<std::vector<int>>(const SphereRegion&)>;

}  // namespace pm::dem
