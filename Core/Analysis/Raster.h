#pragma once

#include "Core/Analysis/Periodicity.h"
#include "Core/MPM/Grid/Footprint.h"

namespace pm {

/// The box of MPM's nodes that some points reach, with an empty layer around it, which closes a
/// contour. In 2D the points' z is ignored. Along a periodic axis the nodes span the periodic cell
/// instead, and the last repeats the first.
class Raster {
 public:
  /// For points within `bounds`, which are not empty.
  Raster(const Box& bounds, int dimension, double cellSize, mpm::Spline spline,
         const bulk::Periodicity& periodicity = {});

  int dimension() const { return dimension_; }

  /// The first node. Nodes lie at whole multiples of the cell size, but for periodic axes.
  Vector3 origin() const { return placeOf(Eigen::Vector3i::Zero()); }

  /// The cell size, or the nearest that divides a period.
  const Vector3& spacing() const { return spacing_; }

  /// Or in 2D its area.
  double cellVolume() const {
    return dimension_ == 2 ? spacing_.x() * spacing_.y() : spacing_.prod();
  }

  /// Of nodes along each axis; too many for an integer if the points lie far apart.
  const Vector3& counts() const { return counts_; }

  /// Nodes are indexed with x varying fastest.
  Eigen::Vector3i nodeAt(int index) const;

  /// Wraps round periodic axes, and is −1 beyond the others.
  int indexOf(Eigen::Vector3i node) const;

  Vector3 placeOf(const Eigen::Vector3i& node) const {
    return anchor_ + (first_ + node.cast<double>()).cwiseProduct(spacing_);
  }

  /// Calls visit(index, weight, way) for each node that a point reaches. The way from the node to
  /// the point is in cells.
  template <class Visit>
  void forNodesOf(const Vector3& point, const Visit& visit) const {
    const Vector3 inCells = (point - anchor_).cwiseQuotient(spacing_) - first_;
    const bool wraps = !periods_.isZero();
    const Eigen::Vector3i strides = Vector3(1, counts_.x(), counts_.x() * counts_.y()).cast<int>();
    mpm::Footprint(spline_, dimension_, inCells)
        .forEach([&](const Eigen::Vector3i& node, double weight) {
          visit(wraps ? indexOf(node) : strides.dot(node), weight, inCells - node.cast<double>());
        });
  }

  /// Calls visit(index) for each node up to `reach` nodes away along every axis, as indexOf has it.
  template <class Visit>
  void forNodesAround(int index, int reach, const Visit& visit) const {
    const Eigen::Vector3i node = nodeAt(index);
    const int across = dimension_ == 2 ? 0 : reach;
    for (int z = -across; z <= across; ++z) {
      for (int y = -reach; y <= reach; ++y) {
        for (int x = -reach; x <= reach; ++x) {
          visit(indexOf(node + Eigen::Vector3i(x, y, z)));
        }
      }
    }
  }

  /// Shares each point's column of `amounts` among its nodes. `sums` has a column for each node.
  /// Nodes that repeat others get nothing.
  void spread(const Points& points, const Eigen::MatrixXd& amounts,
              Eigen::Ref<Eigen::MatrixXf> sums) const;

  /// Adds the sums of a raster that lies within this one.
  void add(const Raster& part, const Eigen::MatrixXf& partsSums,
           Eigen::Ref<Eigen::MatrixXf> sums) const;

  /// Gives the nodes that repeat others their values. If `keepsTotal`, they share them instead.
  void repeat(Eigen::Ref<Eigen::MatrixXf> values, bool keepsTotal) const;

 private:
  int dimension_;
  mpm::Spline spline_;
  Vector3 spacing_;
  Vector3 anchor_ = Vector3::Zero();
  Vector3 periods_ = Vector3::Zero();  // In cells.
  Vector3 first_ = Vector3::Zero();
  Vector3 counts_ = Vector3::Ones();
};

}  // namespace pm
