#pragma once

#include "Core/Bodies/RigidBody.h"
#include "Core/DEM/Contact/CriticalRate.h"
#include "Core/DEM/Contact/Sphere.h"

namespace pm::dem {

/// A rigid body whose members are consecutive particles.
struct Clump : RigidBody {
  int firstId = 0;
  int size = 0;  ///< 0 while it is not in the run.
  Vector3 force;
  Vector3 torque;
  int contacts = 0;  ///< How many are expected to share its mass in the next step.
  CriticalRate criticalRate;

  PM_PORTABLE void advance(const Vector3& gravity, double kick, double step) {
    velocity += kick * (force / mass + gravity);
    angularMomentum += kick * torque;
    findMidwaySpin(step);
    drift(step);
  }

  PM_PORTABLE void carry(Sphere& member, const Vector3& restPosition) const {
    const Vector3 arm = armTo(restPosition);
    member.position = centre + arm;
    member.velocity = velocity + spin.cross(arm);
    member.spin = spin;
    member.inverseMass = max(contacts, 1) / mass;
  }

  /// slotOf(id) is negative for a member that does not collide. In flight it expects
  /// `landingContacts`.
  template <class SlotOf>
  PM_PORTABLE void gatherLoads(const Sphere* spheres, const SphereLoad* loads, const SlotOf& slotOf,
                               int landingContacts) {
    force = torque = Vector3::Zero();
    int found = 0;
    double stiffness = 0;
    double damping = 0;
    for (int id = firstId; id < firstId + size; ++id) {
      const int slot = slotOf(id);
      if (slot < 0) {
        continue;
      }
      const SphereLoad& load = loads[slot];
      const Sphere& member = spheres[slot];
      const Vector3 arm = member.position - centre;
      force += load.force;
      torque += load.torque + arm.cross(load.force);
      found += load.contacts;
      if (load.contacts > 0) {
        const double mobility = mobilityAt(arm, member.radius) / member.inverseMass;
        stiffness += load.stiffness * mobility;
        damping += load.damping * mobility;
      }
    }
    // It may land flat, on many members within a few steps. Dashpots that each stopped all its
    // mass would throw it back faster than it came.
    contacts = found > 0 ? std::max(found, contacts / 2) : landingContacts;
    criticalRate = {};
    criticalRate.include(stiffness, damping, firstId);
  }

  template <class Visit>
  void forColumns(Visit& visit) {
    RigidBody::forColumns(visit);
    visit("Id", firstId);
    visit("Force", force);
    visit("Torque", torque);
    visit("Contacts", contacts);
  }

 private:
  // A member's acceleration under a unit force on its surface, as a mean over the directions across
  // its arm. A rod turns easily about its axis, but no force on its tip has a lever for that.
  PM_PORTABLE double mobilityAt(const Vector3& arm, double radius) const {
    const Vector3 unturned = turn.conjugate() * arm;
    const double trace = inverseInertia.trace();
    const double across = arm.squaredNorm() * trace - unturned.dot(inverseInertia * unturned);
    return 1 / mass + across / 2 + radius * radius * trace / 3;
  }
};

}  // namespace pm::dem
