#pragma once

#include "Core/Bodies/MovingWall.h"
#include "Core/DEM/Liquid/Liquid.h"

namespace pm::dem {

/// What the particles do to one wall.
struct WallLoad {
  Vector3 force = Vector3::Zero();
  Vector3 torque = Vector3::Zero();  ///< About its pivot.
  double power = 0;                  ///< That of the wall on the particles,
  double lossyPower = 0;             ///< and of its forces without a potential alone.

  void add(const WallLoad& other, double weight = 1) {
    force += weight * other.force;
    torque += weight * other.torque;
    power += weight * other.power;
    lossyPower += weight * other.lossyPower;
  }

  template <class Visit>
  void forColumns(Visit& visit) {
    visit("Force", force);
    visit("Torque", torque);
    visit("Power", power);
    visit("LossyPower", lossyPower);
  }
};

/// The forces at the places where spheres touch walls.
class WallForces {
 public:
  WallForces(const MovingWalls& walls, const ContactKernels& kernels);

  void followWalls();

  /// The velocity of a sphere's surface, relative to the wall's.
  Vector3 slipAt(const WallTouch& touch, const Sphere& sphere) const;

  /// Brings the touch's memory up to date.
  ShownContact contactAt(WallTouch& touch, double step, const Spheres& spheres,
                         const Liquid& liquid) const;

  /// Adds the forces of some touches to their spheres' loads, and to the walls'.
  void addLoads(std::vector<WallTouch>& touches, double step, Spheres& spheres,
                const Liquid& liquid, std::vector<WallLoad>& wallLoads) const;

 private:
  WallLoad loadOf(const ShownContact& contact, const WallTouch& touch, const Sphere& sphere) const;
  WallJoint unitJointOf(const Surface& own, int wall) const;

  struct Motion {
    Vector3 pivot;
    Vector3 velocity;
    Vector3 spin;

    Vector3 velocityAt(const Vector3& place) const { return velocity + spin.cross(place - pivot); }
  };

  const MovingWalls& walls_;
  const ContactKernels& kernels_;
  std::vector<Surface> surfaces_;
  std::vector<Motion> motions_;
};

}  // namespace pm::dem
