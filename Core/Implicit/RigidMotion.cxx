#include "Core/Implicit/RigidMotion.h"

#include <limits>

namespace pm::statics {

Eigen::MatrixXd rigidMotions(const Points& points, int dimension) {
  const Box bounds = boundsOf(points);
  const double size = std::max(bounds.diagonal().norm(), std::numeric_limits<double>::min());
  const int rotations = dimension == 2 ? 1 : 3;
  const auto count = static_cast<Eigen::Index>(points.size());
  Eigen::MatrixXd motions = Eigen::MatrixXd::Zero(dimension * count, dimension + rotations);
  for (Eigen::Index i = 0; i < count; ++i) {
    const Vector3 arm = (points[i] - bounds.center()) / size;
    for (int axis = 0; axis < dimension; ++axis) {
      motions(dimension * i + axis, axis) = 1;
      for (int turn = 0; turn < rotations; ++turn) {
        motions(dimension * i + axis, dimension + turn) = Vector3::Unit(2 - turn).cross(arm)[axis];
      }
    }
  }
  return motions;
}

Eigen::MatrixXd orthonormalise(Eigen::MatrixXd& columns) {
  Eigen::MatrixXd factors = Eigen::MatrixXd::Zero(columns.cols(), columns.cols());
  const double negligible = 1e-9 * columns.norm();
  for (Eigen::Index i = 0; i < columns.cols(); ++i) {
    for (Eigen::Index earlier = 0; earlier < i; ++earlier) {
      factors(earlier, i) = columns.col(earlier).dot(columns.col(i));
      columns.col(i) -= factors(earlier, i) * columns.col(earlier);
    }
    const double length = columns.col(i).norm();
    factors(i, i) = length > negligible ? length : 0;
    columns.col(i) *= length > negligible ? 1 / length : 0;
  }
  return factors;
}

Eigen::MatrixXd freeMotions(const Points& points, const Eigen::VectorXd& free, int dimension) {
  Eigen::MatrixXd motions = rigidMotions(points, dimension);
  orthonormalise(motions);
  // Each motion sheds the part that earlier ones share with it on the held axes.
  const Eigen::VectorXd held = 1 - free.array();
  const double negligible = 1e-6 / std::sqrt(free.size());
  std::vector<Eigen::Index> stopped;
  std::vector<Eigen::Index> left;
  for (Eigen::Index i = 0; i < motions.cols(); ++i) {
    for (const Eigen::Index earlier : stopped) {
      const Eigen::VectorXd onHeld = held.cwiseProduct(motions.col(earlier));
      motions.col(i) -= onHeld.dot(motions.col(i)) / onHeld.squaredNorm() * motions.col(earlier);
    }
    if (!motions.col(i).isZero(0)) {
      (held.cwiseProduct(motions.col(i)).norm() > negligible ? stopped : left).push_back(i);
    }
  }
  return motions(Eigen::all, left);
}

}  // namespace pm::statics
