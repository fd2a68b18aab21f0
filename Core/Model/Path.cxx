#include "Core/Model/Path.h"

#include "Core/Model/Error.h"

namespace pm {
namespace {

// The mean of the rotations from none to `angle`. It turns a screw's velocity into its shift.
Matrix3 meanTurn(const Vector3& angle) {
  const double size = angle.norm();
  if (size == 0) {
    return Matrix3::Identity();
  }
  const Matrix3 cross = Matrix3::Identity().colwise().cross(-angle / size);
  return Matrix3::Identity() + 2 * std::pow(std::sin(size / 2), 2) / size * cross +
         (1 - std::sin(size) / size) * cross * cross;
}

Eigen::Isometry3d changeIn(const Path::Leg& leg, double duration) {
  return Eigen::Translation3d(meanTurn(duration * leg.spin) * leg.velocity * duration) *
         Eigen::AngleAxisd(duration * leg.spin.norm(), leg.spin.normalized());
}

}  // namespace

Path::Leg Path::Leg::between(double start, double end, const Eigen::Isometry3d& change) {
  const Eigen::AngleAxisd turn(change.linear());
  const Vector3 angle = turn.angle() * turn.axis();
  return {start, meanTurn(angle).inverse() * change.translation() / (end - start),
          angle / (end - start)};
}

Path::Path(std::vector<Leg> legs, const Box& bounds)
    : legs_(std::move(legs)), poses_{Eigen::Isometry3d::Identity()} {
  for (std::size_t i = 0; i + 1 < legs_.size(); ++i) {
    const Leg& leg = legs_[i];
    if (!(legs_[i + 1].start > leg.start)) {
      throw Error("The times of its input do not rise after ", leg.start, ". Put them in order.");
    }
    for (int corner = 0; corner < 8; ++corner) {
      const Vector3 place = poses_[i] * bounds.corner(static_cast<Box::CornerType>(corner));
      topSpeed_ = std::max(topSpeed_, (leg.velocity + leg.spin.cross(place)).norm());
    }
    poses_.push_back(changeIn(leg, legs_[i + 1].start - leg.start) * poses_[i]);
  }
}

int Path::indexAt(double time) const {
  const auto hasStarted = [&](const Leg& leg) { return leg.start <= time; };
  return static_cast<int>(std::partition_point(legs_.begin(), legs_.end(), hasStarted) -
                          legs_.begin() - 1);
}

Path::Leg Path::legAt(double time) const {
  const int index = indexAt(time);
  return index >= 0 && index + 1 < static_cast<int>(legs_.size()) ? legs_[index] : Leg{time};
}

Eigen::Isometry3d Path::poseAt(double time) const {
  const int index = indexAt(time);
  const Leg leg = legAt(time);
  return index < 0 ? Eigen::Isometry3d::Identity()
                   : changeIn(leg, time - leg.start) * poses_[index];
}

}  // namespace pm
