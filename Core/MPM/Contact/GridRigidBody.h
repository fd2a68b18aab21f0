#pragma once

#include "Core/Bodies/RigidBody.h"
#include "Core/MPM/Contact/RigidSurface.h"
#include "Core/Seeding/Selector.h"

namespace pm::mpm {

/// A velocity and an angular velocity, or an impulse and its moment about the centre of mass.
using Twist = Eigen::Matrix<double, 6, 1>;

/// Of a particle about its own centre, as a cube.
inline double ownInertia(double mass, double radius) { return 2 * mass * radius * radius / 3; }

/// A Rigid body in the kernels' units, which takes impulses and obeys supports. Its velocity
/// changes between begin() and finish().
class GridRigidBody : public RigidBody {
 public:
  GridRigidBody() = default;
  GridRigidBody(const SeededPoints& seededPoints, int body);

  /// Moves it to where it is in an earlier frame, with the velocity there.
  void resume(const Start& earlier, const SeededPoints& seededPoints, int body);

  /// Lets a support hold these places of the body at rest.
  void grip(int support, const Points& places);

  template <class Visit>
  void forColumns(Visit& visit) {
    RigidBody::forColumns(visit);
    visit("Momentum", momentum_);
  }

  double restitution;

  void scaleMomenta(double factor) {
    scaleVelocities(factor);
    momentum_ *= factor;
  }

  /// No part of the body is faster.
  double topSpeed() const { return velocity.norm() + reach_ * spin.norm(); }

  /// From one of its particles to the nearest place on its surface; 0 if that is far.
  Vector3 wayToSurface(int id) const {
    return surface_ ? turn * surface_->wayFrom(id - firstId_) : Vector3::Zero().eval();
  }

  /// The same to the place nearby that is the first to meet a wall of this normal.
  Vector3 wayToWall(int id, const Vector3& normal) const {
    return surface_ ? turn * surface_->farthestFrom(id - firstId_, -(turn.conjugate() * normal))
                    : Vector3::Zero().eval();
  }

  /// Bare points have none.
  bool hasSurface() const { return surface_.has_value(); }
  std::optional<RigidSurface::Nearest> nearestTo(const Vector3& place, double range) const;
  /// These two are as in RigidSurface, where the body is now.
  Points feetOf(const Vector3& place, double range) const;
  std::optional<Ball> ball() const;

  Vector3 lastVelocityAt(const Vector3& place) const { return velocityBy(lastVelocity_, place); }
  Twist impulseAt(const Vector3& place, const Vector3& impulse) const;

  /// The velocity at a place for each unit of impulse there.
  Matrix3 mobilityAt(const Vector3& place) const;

  void begin(const Model& model, const Space& space, double time, double step, const Twist& loads);
  /// Inline, since the solver of contacts spends most of its time here.
  void take(const Vector3& place, const Vector3& impulse) {
    const Vector3 moment = (place - centre).cross(impulse);
    const Twist change = mobility_.leftCols<3>() * impulse + mobility_.rightCols<3>() * moment;
    momentum_ += impulse;
    angularMomentum += moment;
    velocity += change.head<3>();
    spin += change.tail<3>();
  }

  /// Moves the body, adds the impulse that each support took, and returns the motion of the step.
  Eigen::Isometry3d finish(double step, std::vector<Vector3>& supportImpulses);

  /// Where a place of the body at rest has gone, less where it was.
  Vector3 displacementOf(const Vector3& start) const {
    return centre - restCentre +
           (turn.toRotationMatrix() - Matrix3::Identity()) * (start - restCentre);
  }

 private:
  using Matrix6 = Eigen::Matrix<double, 6, 6>;
  struct Grip {
    int support;
    Vector3 start;
  };

  Twist velocities() const { return (Twist() << velocity, spin).finished(); }
  Twist momenta() const { return (Twist() << momentum_, angularMomentum).finished(); }
  void setVelocities(const Twist& twist) {
    velocity = twist.head<3>();
    spin = twist.tail<3>();
  }
  void setMomenta(const Twist& twist) {
    momentum_ = twist.head<3>();
    angularMomentum = twist.tail<3>();
  }
  Vector3 velocityBy(const Twist& twist, const Vector3& place) const {
    return twist.head<3>() + twist.tail<3>().cross(place - centre);
  }
  Matrix6 inertia() const;
  void obeySupports(const Model& model, const Space& space, double time, double step);

  int dimension_;
  int firstId_;
  Vector3 momentum_ = Vector3::Zero();  ///< With what the supports have yet to take in this step.
  double reach_ = 0;

  Eigen::Isometry3d resumed_ = Eigen::Isometry3d::Identity();  ///< Its motion before time 0.
  Matrix3 restInertia_ = Matrix3::Zero();
  std::optional<RigidSurface> surface_;
  std::vector<Grip> grips_;

  Twist lastVelocity_;
  Matrix6 mobility_;
  Eigen::Matrix<double, Eigen::Dynamic, 6> held_;  ///< For each axis of each grip, its velocity.
};

}  // namespace pm::mpm
