#pragma once

#include <functional>

#include "Core/Math/Geometry.h"

namespace pm {

/// A part of undeformed space, as a distance: at most 0 inside, and outside a lower bound on how
/// far away the region is.
using Region = std::function<double(const Vector3&)>;

Region everywhere();

/// `box` in its own coordinates, placed by `placement`.
Region boxRegion(const Box& box,
                 const Eigen::Isometry3d& placement = Eigen::Isometry3d::Identity());

Region sphereRegion(const Vector3& centre, double radius);

/// The plane and all that lies behind it: `normal` points out of the region.
Region halfSpaceRegion(const Vector3& origin, const Vector3& normal);

/// A cylinder without ends.
Region cylinderRegion(const Vector3& centre, const Vector3& axis, double radius);

}  // namespace pm
