#pragma once

#include "Core/MPM/Contact/GridRigidBody.h"

namespace pm::mpm {

/// Each end is a rigid body or a node; the first may be a wall instead.
class RigidContact {
 public:
  std::array<GridRigidBody*, 2> bodies{};
  std::array<float*, 2> nodes{};
  WallFacet* facet = nullptr;
  Vector3 wallVelocity = Vector3::Zero();

  Vector3 place;
  Vector3 normal;         ///< Towards the second end.
  double leastSpeed = 0;  ///< Of parting.
  double friction = 0;
  double drag = 0;  ///< As in NodeContact.
  bool sticks = false;

  /// Lets solve() raise `leastSpeed`, if the ends were about to collide.
  void bounce(double restitution);

  /// Gives the ends their impulses, one contact after another and over again.
  static void solve(std::vector<RigidContact>& contacts);

 private:
  static void findRebounds(std::vector<RigidContact>& contacts);
  Vector3 velocityOf(int end) const;
  Vector3 relative() const { return velocityOf(1) - velocityOf(0); }
  void prepare();
  void give(const Vector3& impulse) const;

  /// Returns the change in velocity.
  double relax();

  double approach_ = 0;  ///< 0 unless they collide.
  double restitution_ = 0;
  double normalMobility_ = 0;
  double slidingMobility_ = 0;
  double dragLimit_ = 0;
  double pressing_ = 0;  ///< These two are the impulses so far, on the second end.
  Vector3 rubbing_ = Vector3::Zero();
};

}  // namespace pm::mpm
