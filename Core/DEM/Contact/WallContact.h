#pragma once

#include "Core/DEM/Contact/TouchFinder.h"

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

/// A wall's side of its contacts, at one instant.
struct WallContact {
  Surface surface;
  Vector3 pivot;
  Vector3 velocity;
  Vector3 spin;

  /// The velocity of a sphere's surface, relative to the wall's.
  PM_PORTABLE Vector3 slipAt(const WallTouch& touch, const Sphere& sphere) const {
    const Vector3 arm = armTo(touch, sphere);
    return sphere.velocity + sphere.spin.cross(arm) - velocityAt(sphere.position + arm);
  }

  PM_PORTABLE law::Encounter<double> encounterAt(const WallTouch& touch,
                                                 const Sphere& sphere) const {
    return {vecOf(touch.normal), vecOf(slipAt(touch, sphere)), vecOf(sphere.spin - spin),
            sphere.radius - touch.gap, 1 / sphere.inverseMass};
  }

  /// On a sphere whose surface is `own`. Brings the touch's memory up to date.
  PM_PORTABLE law::Reaction<double> respond(WallTouch& touch, const Sphere& sphere,
                                            const Surface& own, double step) const {
    const Surface pair = mix(own, surface);
    if (sphere.radius > touch.gap || (pair.sticky && touch.memory.forgiven >= 0)) {
      return law::respond(jointOf(pair, sphere.radius, sphere.radius, sphere.softness), pair.sticky,
                          pair.rollingFriction > 0, encounterAt(touch, sphere), step, touch.memory);
    }
    touch.memory = {};
    return {};
  }

  /// From the force `on` the sphere.
  PM_PORTABLE WallLoad loadOf(const ContactForce& on, const WallTouch& touch,
                              const Sphere& sphere) const {
    const Vector3 place = sphere.position + armTo(touch, sphere);
    const Vector3 there = velocityAt(place);
    const double power = on.force.dot(there) + on.torque.dot(spin);
    return {-on.force, -(place - pivot).cross(on.force) - on.torque, power,
            power - on.spring * touch.normal.dot(there)};
  }

 private:
  PM_PORTABLE Vector3 velocityAt(const Vector3& place) const {
    return velocity + spin.cross(place - pivot);
  }

  // A sphere that cannot turn takes its friction at the centre.
  PM_PORTABLE static Vector3 armTo(const WallTouch& touch, const Sphere& sphere) {
    return -(sphere.turns() ? sphere.radius : 0) * touch.normal;
  }
};

}  // namespace pm::dem
