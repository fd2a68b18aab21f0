#pragma once

#include "Core/Model/Model.h"

namespace pm {

/// A wall during a run. Solvers and output take its pose and velocity from here and never from the
/// time, so this alone decides how it moves.
class MovingWall {
 public:
  /// It refers to `wall`, and starts at time 0.
  explicit MovingWall(const Wall& wall) : wall_(wall) { moveTo(0); }

  /// By the velocities or the path that it was given.
  void moveTo(double time) {
    time_ = time;
    pose_ = wall_.poseAt(time);
    spin_ = wall_.spinAt(time);
  }

  const Wall& given() const { return wall_; }
  /// From where it was given.
  const Eigen::Isometry3d& pose() const { return pose_; }
  Vector3 pivot() const { return pose_ * wall_.pivot; }
  const Vector3& spin() const { return spin_; }
  Vector3 velocityAt(const Vector3& place) const { return wall_.velocityAt(place, time_); }

 private:
  const Wall& wall_;
  double time_;
  Eigen::Isometry3d pose_;
  Vector3 spin_;
};

using MovingWalls = std::vector<MovingWall>;

}  // namespace pm
