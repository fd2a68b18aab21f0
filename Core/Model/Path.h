#pragma once

#include "Core/Math/Geometry.h"

namespace pm {

/// A rigid motion through given poses, as a steady screw from each to the next.
class Path {
 public:
  struct Leg {
    double start;
    Vector3 velocity = Vector3::Zero();  ///< Of the point that is at the origin.
    Vector3 spin = Vector3::Zero();

    /// From one pose to the next, by less than half a turn.
    static Leg between(double start, double end, const Eigen::Isometry3d& change);
  };

  /// It stands still.
  Path() = default;

  /// Each leg lasts until the next starts, and the last only marks the end. Throws unless they
  /// are in order of time. `bounds` are those of what moves, before it does.
  Path(std::vector<Leg> legs, const Box& bounds);

  Eigen::Isometry3d poseAt(double time) const;
  Leg legAt(double time) const;
  double topSpeed() const { return topSpeed_; }

 private:
  int indexAt(double time) const;

  std::vector<Leg> legs_;
  std::vector<Eigen::Isometry3d> poses_;
  double topSpeed_ = 0;
};

}  // namespace pm
