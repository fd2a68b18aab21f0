#include "Core/Math/RigidFit.h"

namespace pm {

Eigen::Isometry3d rigidFit(const Eigen::Matrix3Xd& from, const Eigen::Matrix3Xd& to,
                           int dimension) {
  const Vector3 before = from.rowwise().mean();
  const Vector3 after = to.rowwise().mean();
  const Matrix3 moments = (to.colwise() - after).lazyProduct((from.colwise() - before).transpose());
  Matrix3 turn =
      Eigen::AngleAxisd(std::atan2(moments(1, 0) - moments(0, 1), moments(0, 0) + moments(1, 1)),
                        Vector3::UnitZ())
          .toRotationMatrix();
  if (dimension == 3) {
    // The bias keeps points in a line from turning about it.
    turn = Eigen::Affine3d(moments + 1e-10 * moments.norm() * Matrix3::Identity()).rotation();
  }
  Eigen::Isometry3d fit(turn);
  fit.translation() = after - turn * before;
  return fit;
}

}  // namespace pm
