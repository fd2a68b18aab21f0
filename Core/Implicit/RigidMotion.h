#pragma once

#include "Core/Math/Geometry.h"

namespace pm::statics {

/// The rigid motions of some points as columns, `dimension` rows a point: the translations, then
/// the rotations, of like size.
Eigen::MatrixXd rigidMotions(const Points& points, int dimension);

/// Makes the columns orthonormal, and those that depend on earlier ones 0. Returns the matrix by
/// which to multiply them to get the old ones back.
Eigen::MatrixXd orthonormalise(Eigen::MatrixXd& columns);

/// Those rigid motions that move no held axis, as columns. `free` is 0 for a held axis, else 1.
Eigen::MatrixXd freeMotions(const Points& points, const Eigen::VectorXd& free, int dimension);

}  // namespace pm::statics
