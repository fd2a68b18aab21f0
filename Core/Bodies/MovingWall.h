#pragma once

#include "Core/Model/Model.h"

namespace pm {

/// A wall during a run. Solvers and output take its pose and velocity from here and never from the
/// time, so this alone decides how it moves.
class MovingWall {
 public:
  /// It refers to `wall`, and starts at time 0.
  explicit MovingWall(const Wall& wall) : wall_(wall) { moveTo(0); }

  /// By the velocities or the path that it was given, in a time that passes at this rate.
  void moveTo(double time, double rate = 1) {
    time_ = time;
    rate_ = rate;
    pose_ = wall_.poseAt(time);
    spin_ = rate * wall_.spinAt(time);
    if (wall_.servo) {
      pose_.pretranslate(servoShift());
    }
  }

  /// A servo's motion along its direction: steady, from some time on.
  struct Stroke {
    double time = 0;
    double travel = 0;
    double speed = 0;

    template <class Visit>
    void forColumns(Visit& visit) {
      visit("Time", time);
      visit("Travel", travel);
      visit("Speed", speed);
    }
  };
  const Stroke& stroke() const { return stroke_; }
  void setStroke(const Stroke& stroke) {
    stroke_ = stroke;
    moveTo(time_, rate_);
  }
  /// From now on.
  void setServoSpeed(double speed) { stroke_ = {time_, servoTravel(), speed}; }

  const Wall& given() const { return wall_; }
  /// From where it was given.
  const Eigen::Isometry3d& pose() const { return pose_; }
  Vector3 pivot() const { return pose_ * wall_.pivot; }
  const Vector3& spin() const { return spin_; }
  Vector3 velocityAt(const Vector3& place) const {
    if (wall_.servo) {
      return wall_.velocityAt(place - servoShift(), time_) + stroke_.speed * wall_.servo->direction;
    }
    return rate_ * wall_.velocityAt(place, time_);
  }
  /// Of a belt's surface, relative to the wall.
  Vector3 beltVelocity() const {
    return rate_ * wall_.schedule.factor(time_) * (pose_.linear() * wall_.surfaceVelocity);
  }
  bool exists() const { return wall_.existsAt(time_); }
  /// Its velocities now, over those that it was given.
  double rate() const { return rate_; }
  /// Of its pivot, or of the middle of a wall that follows a path.
  Vector3 displacement() const {
    Box bounds;
    for (std::size_t i = 0; i < wall_.facets.size() && wall_.path.topSpeed() > 0; ++i) {
      bounds.extend(boundsOf(wall_.facets[i]));
    }
    const Vector3 place = bounds.isEmpty() ? wall_.pivot : Vector3(bounds.center());
    return pose_ * place - place;
  }

 private:
  double servoTravel() const { return stroke_.travel + (time_ - stroke_.time) * stroke_.speed; }
  Vector3 servoShift() const {
    return wall_.servo ? Vector3(servoTravel() * wall_.servo->direction) : Vector3::Zero();
  }

  const Wall& wall_;
  double time_;
  double rate_;
  Stroke stroke_;
  Eigen::Isometry3d pose_;
  Vector3 spin_;
};

using MovingWalls = std::vector<MovingWall>;

}  // namespace pm
