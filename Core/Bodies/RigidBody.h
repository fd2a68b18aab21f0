#pragma once

#include "Core/Math/Geometry.h"

namespace pm {

/// A rigid body, in any units. DEM's clumps and MPM's Rigid bodies add their contacts to it.
struct RigidBody {
  double mass = 0;
  Vector3 restCentre;
  Matrix3 inverseInertia;  ///< As it lay at rest.

  Vector3 centre;
  Eigen::Quaterniond turn;  ///< From rest.
  Vector3 velocity;
  Vector3 angularMomentum;
  Vector3 spin;

  PM_PORTABLE Vector3 spinAt(const Eigen::Quaterniond& pose, const Vector3& momentum) const {
    return pose * (inverseInertia * (pose.conjugate() * momentum));
  }
  /// From the centre to where a place of the body at rest is now.
  PM_PORTABLE Vector3 armTo(const Vector3& restPlace) const {
    return turn * (restPlace - restCentre);
  }
  Vector3 velocityAt(const Vector3& place) const { return velocity + spin.cross(place - centre); }

  void scaleVelocities(double factor) {
    velocity *= factor;
    angularMomentum *= factor;
    spin *= factor;
  }

  /// Makes `spin` that of a free body half way through a step, which keeps the energy of one that
  /// tumbles.
  PM_PORTABLE void findMidwaySpin(double step) {
    spin = spinAt(turn, angularMomentum);
    // The pose half way depends on the spin.
    for (int round = 0; round < 2; ++round) {
      spin = spinAt(turnBy(step / 2 * spin) * turn, angularMomentum);
    }
  }
  /// Moves and turns it at its velocity and spin, and returns that turn.
  PM_PORTABLE Eigen::Quaterniond drift(double step) {
    const Eigen::Quaterniond change = turnBy(step * spin);
    centre += step * velocity;
    turn = (change * turn).normalized();
    return change;
  }

  template <class Visit>
  void forColumns(Visit& visit) {
    visit("Mass", mass);
    visit("RestCentre", restCentre);
    visit("InverseInertia", inverseInertia);
    visit("Centre", centre);
    visit("Turn", turn);
    visit("Velocity", velocity);
    visit("AngularMomentum", angularMomentum);
    visit("Spin", spin);
  }

 private:
  PM_PORTABLE static Eigen::Quaterniond turnBy(const Vector3& angle) {
    return Eigen::Quaterniond(Eigen::AngleAxisd(angle.norm(), angle.normalized()));
  }
};

}  // namespace pm
