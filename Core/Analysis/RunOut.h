#pragma once

#include "Core/Math/BoxTree.h"

namespace pm {

/// The depth and speed of a flow over a terrain, now and at their greatest.
class RunOut {
 public:
  /// The terrain's facets, cut until they are no longer than `size` where the count allows.
  static std::vector<Facet> refined(std::vector<Facet> facets, double size, int dimension);

  /// It measures at `places`, each of which sees the particles within `reach` in plan. `up` has
  /// length 1.
  RunOut(const Points& places, const Vector3& up, int dimension, double reach);

  /// Takes in one frame. In 2D the volumes are areas.
  void add(const Eigen::Matrix3Xd& positions, const Eigen::VectorXd& volumes,
           const Eigen::Matrix3Xd& velocities);

  /// Depth is along `up`, and speed is that of the mean velocity over the depth.
  Eigen::VectorXd depths;
  Eigen::VectorXd greatestDepths;
  Eigen::VectorXd greatestSpeeds;

 private:
  Vector3 up_;
  int dimension_;
  double reach_;
  Points plans_;
  BoxTree tree_;
};

}  // namespace pm
