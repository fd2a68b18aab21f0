#pragma once

#include "Core/DEM/Contact/TouchFinder.h"

namespace pm::dem {

/// What the particles do to one wall.
struct WallLoad {
  Vector3 force = Vector3::Zero();
  Vector3 torque = Vector3::Zero();  ///< About its pivot.
  double power = 0;                  ///< That of the wall on the particles,
  double lossyPower = 0;             ///< and of its forces without a potential alone.
  /// At most, the force that a unit of its speed adds within a step.
  double impedance = 0;

  void add(const WallLoad& other, double weight = 1) {
    force += weight * other.force;
    torque += weight * other.torque;
    power += weight * other.power;
    lossyPower += weight * other.lossyPower;
    impedance += weight * other.impedance;
  }

  template <class Visit>
  void forColumns(Visit& visit) {
    visit("Force", force);
    visit("Torque", torque);
    visit("Power", power);
    visit("LossyPower", lossyPower);
    visit("Impedance", impedance, 0);
  }
};

/// What the particles have done to one facet over some time.
struct FacetLoad {
  Vector3 impulse = Vector3::Zero();
  Vector3 shear = Vector3::Zero();  ///< Its part along the facet, in the wall's own axes.
  double push = 0;                  ///< And that across it, on both sides.
  double loadedSliding = 0;

  /// `normal` is the facet's, before the wall has turned by `turn`.
  template <class Turn>
  PM_PORTABLE static FacetLoad of(const Vector3& impulse, double loadedSliding,
                                  const Vector3& normal, const Turn& turn) {
    const Vector3 own = turn.transpose() * impulse;
    return {impulse, own - own.dot(normal) * normal, abs(own.dot(normal)), loadedSliding};
  }

  void add(const FacetLoad& other) {
    impulse += other.impulse;
    shear += other.shear;
    push += other.push;
    loadedSliding += other.loadedSliding;
  }

  template <class Visit>
  void forColumns(Visit& visit) {
    visit("Impulse", impulse);
    visit("ShearImpulse", shear);
    visit("NormalImpulse", push);
    visit("LoadedSliding", loadedSliding);
  }
};

/// A wall's side of its contacts, at one instant.
struct WallContact {
  Surface surface;
  Vector3 pivot;
  Vector3 velocity;
  Vector3 spin;
  Vector3 belt;

  /// The velocity of a sphere's surface, relative to the wall's.
  PM_PORTABLE Vector3 slipAt(const WallTouch& touch, const Sphere& sphere) const {
    const Vector3 arm = armTo(touch, sphere);
    return sphere.velocity + sphere.spin.cross(arm) -
           velocityAt(sphere.position + arm, touch.normal);
  }

  PM_PORTABLE law::Encounter<double> encounterAt(const WallTouch& touch,
                                                 const Sphere& sphere) const {
    return {vecOf(touch.normal), vecOf(slipAt(touch, sphere)), vecOf(sphere.spin - spin),
            sphere.radius - touch.gap, 1 / sphere.inverseMass};
  }

  /// `pair` is the sphere's surface mixed with the wall's. Brings the touch's memory up to date.
  PM_PORTABLE law::Reaction<double> respond(WallTouch& touch, const Sphere& sphere,
                                            const Surface& pair, double step) const {
    law::Reaction<double> reaction{};
    const bool overlaps = sphere.radius > touch.gap;
    if (overlaps || ((pair.sticky || pair.surfaceEnergy > 0) && touch.memory.forgiven >= 0)) {
      reaction = law::respond(jointOf(pair, sphere.radius, sphere.radius, sphere.softness),
                              pair.sticky, sphere.turns() ? pair.ownParts() : law::Parts::Sliding,
                              encounterAt(touch, sphere), step, touch.memory);
    }
    if (!overlaps && !(reaction.stiffness > 0)) {
      touch.memory = {};
    }
    return reaction;
  }

  /// From the force `on` the sphere.
  PM_PORTABLE WallLoad loadOf(const ContactForce& on, const WallTouch& touch,
                              const Sphere& sphere) const {
    const Vector3 place = sphere.position + armTo(touch, sphere);
    const Vector3 there = velocityAt(place, touch.normal);
    const double power = on.force.dot(there) + on.torque.dot(spin);
    return {-on.force, -(place - pivot).cross(on.force) - on.torque, power,
            power - on.spring * touch.normal.dot(there)};
  }

  /// As law::loadedSliding. A liquid wears nothing.
  PM_PORTABLE double loadedSliding(const Vector3& force, const WallTouch& touch,
                                   const Sphere& sphere, const Surface& pair) const {
    return sphere.role == Role::Drop || pair.sticky
               ? 0
               : law::loadedSliding(pair.friction, vecOf(force), vecOf(slipAt(touch, sphere)),
                                    vecOf(touch.normal));
  }

 private:
  PM_PORTABLE Vector3 velocityAt(const Vector3& place, const Vector3& normal) const {
    const Vector3 own = velocity + spin.cross(place - pivot);
    return belt.squaredNorm() > 0
               ? Vector3(own + vectorOf(law::alongBelt(vecOf(belt), vecOf(normal))))
               : own;
  }

  // A sphere that cannot turn takes its friction at the centre.
  PM_PORTABLE static Vector3 armTo(const WallTouch& touch, const Sphere& sphere) {
    return -(sphere.turns() ? sphere.radius : 0) * touch.normal;
  }
};

}  // namespace pm::dem
