#include "Core/Analysis/Raster.h"

namespace pm {

Raster::Raster(const Box& bounds, int dimension, double cellSize, mpm::Spline spline,
               const bulk::Periodicity& periodicity)
    : dimension_(dimension), spline_(spline), spacing_(Vector3::Constant(cellSize)) {
  for (int axis = 0; axis < dimension; ++axis) {
    if (periodicity.wraps(axis)) {
      periods_[axis] = std::max(std::round(periodicity.periods[axis] / cellSize), 1.0);
      spacing_[axis] = periodicity.periods[axis] / periods_[axis];
      anchor_[axis] = periodicity.low[axis];
      counts_[axis] = periods_[axis] + 1;
      continue;
    }
    const auto firstNode = [&](double place) {
      return std::floor(place / cellSize - spline.lead());
    };
    first_[axis] = firstNode(bounds.min()[axis]) - 1;
    counts_[axis] = firstNode(bounds.max()[axis]) - first_[axis] + spline.width + 1;
  }
}

Eigen::Vector3i Raster::nodeAt(int index) const {
  const Eigen::Vector3i counts = counts_.cast<int>();
  return {index % counts.x(), index / counts.x() % counts.y(), index / counts.x() / counts.y()};
}

int Raster::indexOf(Eigen::Vector3i node) const {
  int index = 0;
  for (int axis = 2; axis >= 0; --axis) {
    const auto count = static_cast<int>(counts_[axis]);
    if (const auto period = static_cast<int>(periods_[axis]); period > 0) {
      node[axis] = (node[axis] % period + period) % period;
    } else if (node[axis] < 0 || node[axis] >= count) {
      return -1;
    }
    index = index * count + node[axis];
  }
  return index;
}

void Raster::spread(const Points& points, const Eigen::MatrixXd& amounts,
                    Eigen::Ref<Eigen::MatrixXf> sums) const {
  sums.setZero();
  for (int point = 0; point < amounts.cols(); ++point) {
    forNodesOf(points[point], [&](int node, double weight, const auto& /*way*/) {
      for (int row = 0; row < amounts.rows(); ++row) {
        sums(row, node) += static_cast<float>(weight * amounts(row, point));
      }
    });
  }
}

void Raster::add(const Raster& part, const Eigen::MatrixXf& partsSums,
                 Eigen::Ref<Eigen::MatrixXf> sums) const {
  const Vector3 strides(1, counts_.x(), counts_.x() * counts_.y());
  const Eigen::Vector3i counts = part.counts_.cast<int>();
  for (int row = 0; row < counts.y() * counts.z(); ++row) {
    const Vector3 first = part.first_ - first_ +
                          Eigen::Vector3i(0, row % counts.y(), row / counts.y()).cast<double>();
    sums.middleCols(static_cast<Eigen::Index>(strides.dot(first)), counts.x()) +=
        partsSums.middleCols(Eigen::Index{row} * counts.x(), counts.x());
  }
}

void Raster::repeat(Eigen::Ref<Eigen::MatrixXf> values, bool keepsTotal) const {
  if (periods_.isZero()) {
    return;
  }
  // Backwards, a node is changed only after those that repeat it.
  for (auto index = static_cast<int>(values.cols()) - 1; index >= 0; --index) {
    const Eigen::Vector3i node = nodeAt(index);
    const Eigen::Array3d at = node.cast<double>();
    const auto faces = (periods_.array() > 0 && (at == 0 || at == periods_.array())).count();
    values.col(index) =
        values.col(indexOf(node)) * std::ldexp(1.0F, keepsTotal ? -static_cast<int>(faces) : 0);
  }
}

}  // namespace pm
