#pragma once

#include <optional>
#include <string>

#include "Core/Model/Path.h"
#include "Core/Model/Schedule.h"

namespace pm {

/// Moves a wall along a direction, so that it presses with a force.
struct Servo {
  double force;       ///< Times the wall's schedule.
  Vector3 direction;  ///< Of unit length.
  double topSpeed;    ///< 0 until a solver has chosen it.
};

/// A surface that keeps its shape, and stops particles from both sides.
struct Wall {
  /// Archard's K/H, of the order of that of mild steel under an abrasive.
  static constexpr double usualWearCoefficient = 1e-12;

  std::vector<Facet> facets;
  double friction = 0;
  double restitution = 1;
  bool sticky = false;
  bool outlet = false;  ///< Removes what touches it, and stops nothing.
  Vector3 velocity = Vector3::Zero();
  Vector3 angularVelocity = Vector3::Zero();  ///< Radians per time, about `pivot`.
  Vector3 pivot = Vector3::Zero();            ///< Travels with `velocity`.
  Schedule schedule;                          ///< Scales all velocities.
  Path path;                                  ///< In place of the velocities.

  std::string name;
  double youngsModulus = 0;  ///< Of its contacts; 0 is rigid.
  double poissonsRatio = 0.3;
  std::optional<double> rollingFriction;  ///< In place of the material's.
  double wearCoefficient = usualWearCoefficient;
  Vector3 surfaceVelocity = Vector3::Zero();  ///< Of a belt.
  double startTime = 0;
  double endTime = HUGE_VAL;
  std::optional<Servo> servo;  ///< Adds to the other motion.

  bool moves() const {
    return !velocity.isZero(0) || !angularVelocity.isZero(0) || path.topSpeed() > 0 || servo;
  }
  bool existsAt(double time) const { return time >= startTime && time < endTime; }
  /// These three are without the servo's motion.
  Eigen::Isometry3d poseAt(double time) const;
  Vector3 velocityAt(const Vector3& point, double time) const;
  Vector3 spinAt(double time) const;
};

/// Throws an Error for values that no solver could use.
void check(const Wall& wall);

}  // namespace pm
