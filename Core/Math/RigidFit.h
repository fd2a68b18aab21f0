#pragma once

#include "Core/Math/Geometry.h"

namespace pm {

/// The turn and shift that bring the columns of `from` nearest to those of `to`. In 2D it turns
/// about z.
Eigen::Isometry3d rigidFit(const Eigen::Matrix3Xd& from, const Eigen::Matrix3Xd& to, int dimension);

}  // namespace pm
