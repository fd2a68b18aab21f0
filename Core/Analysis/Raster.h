#pragma once

#include "Core/MPM/Grid/Spline.h"
#include "Core/Math/Geometry.h"

namespace pm {

/// The box of MPM's nodes that some points reach, with an empty layer around it, which closes a
/// contour. In 2D the points' z is ignored.
class Raster {
 public:
  /// For points within `bounds`, which are not empty.
  Raster(const Box& bounds, int dimension, double cellSize, mpm::Spline spline);

  /// The first node. Nodes lie at whole multiples of the cell size.
  Vector3 origin() const { return first_ * cellSize_; }

  /// Of nodes along each axis; too many for an integer if the points lie far apart.
  const Vector3& counts() const { return counts_; }

  /// Shares each point's column of `amounts` among its nodes. `sums` has a column for each node,
  /// with x varying fastest.
  void spread(const Points& points, const Eigen::MatrixXd& amounts,
              Eigen::Ref<Eigen::MatrixXf> sums) const;

  /// Adds the sums of a raster that lies within this one.
  void add(const Raster& part, const Eigen::MatrixXf& partsSums,
           Eigen::Ref<Eigen::MatrixXf> sums) const;

 private:
  int dimension_;
  double cellSize_;
  mpm::Spline spline_;
  Vector3 first_ = Vector3::Zero();
  Vector3 counts_ = Vector3::Ones();
};

}  // namespace pm
