#include "Core/Implicit/FollowerLoads.h"

namespace pm::statics {

FollowerLoads::FollowerLoads(const PressedSurface& surface, int dimension, Eigen::Index rowCount,
                             const std::function<Eigen::Index(int)>& rowOfNode)
    : surface_(surface),
      dimension_(dimension),
      toCorners_(3 * static_cast<Eigen::Index>(surface.corners.size()), rowCount) {
  std::vector<Eigen::Triplet<double>> entries;
  for (int corner = 0; corner < static_cast<int>(surface.corners.size()); ++corner) {
    for (const Share& share : surface.shares[corner]) {
      for (int axis = 0; axis < dimension; ++axis) {
        entries.emplace_back(3 * corner + axis, rowOfNode(share.particle) + axis, share.weight);
      }
    }
  }
  toCorners_.setFromTriplets(entries.begin(), entries.end());
}

Points FollowerLoads::cornerDisplacements(const Eigen::VectorXd& displacements) const {
  Points moved(surface_.corners.size());
  Eigen::VectorXd::Map(reinterpret_cast<double*>(moved.data()), toCorners_.rows()) =
      toCorners_ * displacements;
  return moved;
}

Eigen::VectorXd FollowerLoads::forcesAt(const Eigen::VectorXd& displacements,
                                        const std::vector<double>& factors) const {
  const Points forces = surface_.forcesAt(cornerDisplacements(displacements), factors, dimension_);
  return toCorners_.transpose() *
         Eigen::VectorXd::Map(reinterpret_cast<const double*>(forces.data()), toCorners_.rows());
}

FollowerLoads::Stiffness FollowerLoads::stiffnessAt(const Eigen::VectorXd& displacements,
                                                    const std::vector<double>& factors) const {
  if (surface_.empty()) {
    return {};
  }
  Points places = cornerDisplacements(displacements);
  std::transform(places.begin(), places.end(), surface_.corners.begin(), places.begin(),
                 std::plus<Vector3>());
  return [this, places, factors](const Eigen::VectorXd& motion, bool symmetric) -> Eigen::VectorXd {
    const Points moves = cornerDisplacements(motion);
    Eigen::Matrix3Xd forces = Eigen::Matrix3Xd::Zero(3, static_cast<Eigen::Index>(moves.size()));
    for (const auto& [corners, pressure, load] : surface_.faces) {
      // Moving a corner adds the cross product of the move with its arm to the area vector.
      std::array<Vector3, 3> arms = {-Vector3::UnitZ(), Vector3::UnitZ(), Vector3::Zero()};
      Vector3 gain = Vector3::Zero();
      Vector3 sum = Vector3::Zero();
      for (int i = 0; i < dimension_; ++i) {
        if (dimension_ == 3) {
          arms[i] = (places[corners[(i + 1) % 3]] - places[corners[(i + 2) % 3]]) / 2;
        }
        gain += moves[corners[i]].cross(arms[i]);
        sum += moves[corners[i]];
      }
      for (int i = 0; i < dimension_; ++i) {
        forces.col(corners[i]) += factors[load] * pressure / dimension_ *
                                  (symmetric ? Vector3((gain + arms[i].cross(sum)) / 2) : gain);
      }
    }
    return toCorners_.transpose() * Eigen::VectorXd::Map(forces.data(), forces.size());
  };
}

}  // namespace pm::statics
