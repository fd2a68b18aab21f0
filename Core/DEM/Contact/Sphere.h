#pragma once

#include "Core/DEM/Contact/Kernels.h"
#include "Core/DEM/Contact/Surface.h"
#include "Core/Math/Geometry.h"

namespace pm::dem {

/// A particle as contact sees it; in 2D, a disc. Its index among the spheres is its slot.
struct Sphere {
  Vector3 position;
  double radius;
  Vector3 velocity;
  double inverseMass;  ///< A member's is that of the part of its clump that one contact stops.
  Vector3 spin;
  float softness;       ///< A site with part of a cell's mass has that part of its stiffness.
  float excessDensity;  ///< Of a drop: what it has yet to lose of the excess density it came with.
  int id;               ///< Negative once it is due to leave.
  int piece;            ///< Its clump or bonded body, or −1.
  int surface;
  Role role;

  PM_PORTABLE bool turns() const { return role == Role::Grain || role == Role::Member; }
  PM_PORTABLE bool follows() const { return role == Role::Member || role == Role::Site; }

  template <class Visit>
  void forColumns(Visit& visit) {
    visit("Id", id);
    visit("Position", position);
    visit("Velocity", velocity);
    visit("Spin", spin);
    visit("Radius", radius);
    visit("InverseMass", inverseMass);
    visit("Softness", softness);
    visit("ExcessDensity", excessDensity);
    visit("Piece", piece);
    visit("Surface", surface);
    visit("Role", role);
  }
};

/// Of a sphere or disc, over its squared radius.
PM_PORTABLE inline double squaredGyration(int dimension) { return dimension == 2 ? 0.5 : 0.4; }

PM_PORTABLE inline Vec<double, 3> vecOf(const Vector3& vector) {
  return {vector.x(), vector.y(), vector.z()};
}
PM_PORTABLE inline Vector3 vectorOf(const Vec<double, 3>& vec) { return {vec[0], vec[1], vec[2]}; }

/// As law::Reaction.
struct ContactForce {
  Vector3 force = Vector3::Zero();
  Vector3 torque = Vector3::Zero();
  double spring = 0;
  double energy = 0;
  double shearEnergy = 0;
  double stiffness = 0;
  double damping = 0;
};

PM_PORTABLE inline ContactForce forceOf(const law::Reaction<double>& reaction) {
  return {vectorOf(reaction.force), vectorOf(reaction.torque), reaction.spring, reaction.energy,
          reaction.shearEnergy,     reaction.stiffness,        reaction.damping};
}

struct SphereLoad {
  Vector3 force = Vector3::Zero();
  Vector3 torque = Vector3::Zero();
  Eigen::Vector3f lossy = Eigen::Vector3f::Zero();  ///< The part of `force` without a potential.
  float stiffness = 0;                              ///< Both over the sphere's mass.
  float damping = 0;
  int contacts = 0;

  /// Adds a contact at `lever` behind the centre, along its normal.
  PM_PORTABLE void add(const Sphere& sphere, const ContactForce& contact, const Vector3& normal,
                       double lever) {
    force += contact.force;
    lossy += (contact.force - contact.spring * normal).cast<float>();
    if (sphere.turns()) {
      torque += contact.torque - lever * normal.cross(contact.force);
    }
    stiffness += static_cast<float>(contact.stiffness * sphere.inverseMass);
    damping += static_cast<float>(contact.damping * sphere.inverseMass);
    contacts += contact.stiffness > 0 ? 1 : 0;
  }

  /// Of the forces without a potential.
  PM_PORTABLE double lossyPowerOn(const Sphere& sphere) const {
    return lossy.cast<double>().dot(sphere.velocity) + torque.dot(sphere.spin);
  }

  /// For a grain or drop.
  PM_PORTABLE void accelerate(Sphere& sphere, const Vector3& gravity, int dimension,
                              double time) const {
    sphere.velocity += time * (sphere.inverseMass * force + gravity);
    sphere.spin += time * sphere.inverseMass /
                   (squaredGyration(dimension) * sphere.radius * sphere.radius) * torque;
  }

  template <class Visit>
  void forColumns(Visit& visit) {
    visit("Force", force);
    visit("Torque", torque);
    visit("LossyForce", lossy);
    visit("Stiffness", stiffness);
    visit("Damping", damping);
    visit("Contacts", contacts);
  }
};

}  // namespace pm::dem
