#include "Core/Bodies/RigidBody.h"

namespace pm {
namespace {

Eigen::Quaterniond turnBy(const Vector3& angle) {
  return Eigen::Quaterniond(Eigen::AngleAxisd(angle.norm(), angle.normalized()));
}

}  // namespace

// The pose half way depends on the spin.
void RigidBody::findMidwaySpin(double step) {
  spin = spinAt(turn, angularMomentum);
  for (int round = 0; round < 2; ++round) {
    spin = spinAt(turnBy(step / 2 * spin) * turn, angularMomentum);
  }
}

Eigen::Quaterniond RigidBody::drift(double step) {
  const Eigen::Quaterniond change = turnBy(step * spin);
  centre += step * velocity;
  turn = (change * turn).normalized();
  return change;
}

}  // namespace pm
