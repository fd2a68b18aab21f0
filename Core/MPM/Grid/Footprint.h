#pragma once

#include "Core/MPM/Grid/Spline.h"
#include "Core/Math/Geometry.h"

namespace pm::mpm {

/// The nodes that one place reaches, and their weights. All is in cells.
class Footprint {
 public:
  Footprint(Spline spline, int dimension, const Vector3& position)
      : spline_(spline), dimension_(dimension) {
    for (int axis = 0; axis < dimension; ++axis) {
      first_[axis] = static_cast<int>(std::floor(position[axis] - spline.lead()));
      offset_[axis] = position[axis] - first_[axis];
      for (int node = 0; node < spline.width; ++node) {
        weights_(node, axis) = spline.weight(offset_[axis], node);
      }
    }
  }

  const Eigen::Vector3i& first() const { return first_; }

  /// Calls visit(node, weight), with x varying fastest.
  template <class Visit>
  void forEach(const Visit& visit) const {
    for (int z = 0; z < (dimension_ == 2 ? 1 : spline_.width); ++z) {
      for (int y = 0; y < spline_.width; ++y) {
        for (int x = 0; x < spline_.width; ++x) {
          visit(Eigen::Vector3i(first_ + Eigen::Vector3i(x, y, z)),
                weights_(x, 0) * weights_(y, 1) * weights_(z, 2));
        }
      }
    }
  }

  /// Of a node's weight, by the position.
  Vector3 gradient(const Eigen::Vector3i& node) const {
    const Eigen::Vector3i at = node - first_;
    Vector3 result = Vector3::Zero();
    for (int axis = 0; axis < dimension_; ++axis) {
      const int next = (axis + 1) % 3;
      const int last = (axis + 2) % 3;
      result[axis] = spline_.derivative(offset_[axis], at[axis]) * weights_(at[next], next) *
                     weights_(at[last], last);
    }
    return result;
  }

 private:
  Spline spline_;
  int dimension_;
  Eigen::Vector3i first_ = Eigen::Vector3i::Zero();
  Vector3 offset_ = Vector3::Zero();
  Eigen::Matrix<double, 4, 3> weights_ = Eigen::Matrix<double, 4, 3>::Ones();
};

}  // namespace pm::mpm
