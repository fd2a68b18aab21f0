#include "Core/Analysis/Raster.h"

#include "Core/MPM/Grid/Footprint.h"

namespace pm {

Raster::Raster(const Box& bounds, int dimension, double cellSize, mpm::Spline spline)
    : dimension_(dimension), cellSize_(cellSize), spline_(spline) {
  for (int axis = 0; axis < dimension; ++axis) {
    const auto firstNode = [&](double place) {
      return std::floor(place / cellSize - spline.lead());
    };
    first_[axis] = firstNode(bounds.min()[axis]) - 1;
    counts_[axis] = firstNode(bounds.max()[axis]) - first_[axis] + spline.width + 1;
  }
}

void Raster::spread(const Points& points, const Eigen::MatrixXd& amounts,
                    Eigen::Ref<Eigen::MatrixXf> sums) const {
  const Eigen::Vector3i strides = Vector3(1, counts_.x(), counts_.x() * counts_.y()).cast<int>();
  sums.setZero();
  for (int point = 0; point < amounts.cols(); ++point) {
    mpm::Footprint(spline_, dimension_, points[point] / cellSize_ - first_)
        .forEach([&](const Eigen::Vector3i& node, double weight) {
          for (int row = 0; row < amounts.rows(); ++row) {
            sums(row, strides.dot(node)) += static_cast<float>(weight * amounts(row, point));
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

}  // namespace pm
