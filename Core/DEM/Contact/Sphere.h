#pragma once

#include "Core/DEM/Contact/Kernels.h"
#include "Core/DEM/Contact/Surface.h"
#include "Core/Math/Geometry.h"
#include "Core/Platform/AlignedVector.h"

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

  bool turns() const { return role == Role::Grain || role == Role::Member; }
  bool follows() const { return role == Role::Member || role == Role::Site; }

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
inline double squaredGyration(int dimension) { return dimension == 2 ? 0.5 : 0.4; }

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

struct SphereLoad {
  Vector3 force = Vector3::Zero();
  Vector3 torque = Vector3::Zero();
  Eigen::Vector3f lossy = Eigen::Vector3f::Zero();  ///< The part of `force` without a potential.
  float stiffness = 0;                              ///< Both over the sphere's mass.
  float damping = 0;
  int contacts = 0;

  /// Adds a contact at `lever` behind the centre, along its normal.
  void add(const Sphere& sphere, const ContactForce& contact, const Vector3& normal, double lever) {
    force += contact.force;
    lossy += (contact.force - contact.spring * normal).cast<float>();
    if (sphere.turns()) {
      torque += contact.torque - lever * normal.cross(contact.force);
    }
    stiffness += static_cast<float>(contact.stiffness * sphere.inverseMass);
    damping += static_cast<float>(contact.damping * sphere.inverseMass);
    contacts += contact.stiffness > 0 ? 1 : 0;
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

/// Slots in runs that one task owns and alone writes to. Their size does not depend on the number
/// of threads, and so neither does the order of any sum. In small ones many pairs are found twice.
struct Chunks {
  explicit Chunks(int slotCount = 0, int leastSize = 512)
      : slots(slotCount), size(std::clamp(slots / 16, leastSize, mostSize)) {}

  static constexpr int mostSize = 2048;

  int count() const { return (slots + size - 1) / size; }
  int of(int slot) const { return slot / size; }
  int first(int chunk) const { return chunk * size; }
  int end(int chunk) const { return std::min(slots, (chunk + 1) * size); }

  int slots;
  int size;
};

/// Two slots, listed by the chunk that owns the first. A pair across two chunks is in both.
struct Pair {
  int own;
  int other;

  template <class Visit>
  void forColumns(Visit& visit) {
    visit("Own", own);
    visit("Other", other);
  }
};

inline PlainSphere* plain(Sphere* spheres) {
  static_assert(sizeof(Sphere) == sizeof(PlainSphere) &&
                offsetof(Sphere, spin) == offsetof(PlainSphere, spin) &&
                offsetof(Sphere, role) == offsetof(PlainSphere, role));
  return reinterpret_cast<PlainSphere*>(spheres);
}
inline PlainLoad* plain(SphereLoad* loads) {
  static_assert(sizeof(SphereLoad) == sizeof(PlainLoad) &&
                offsetof(SphereLoad, damping) == offsetof(PlainLoad, damping));
  return reinterpret_cast<PlainLoad*>(loads);
}

/// The spheres with their surfaces and loads.
struct Spheres {
  std::vector<Sphere> all;
  std::vector<SphereLoad> loads;
  std::vector<Surface> surfaces;
  Chunks chunks;
  int dimension = 3;
  ContactUnits units;  ///< The same on all ranks.
  /// The two that pad the lists, and then all.
  AlignedVector<PackedSphere> packed = {{{0, 0, 0, 1}, {0, 0, 0, 1}},
                                        {{1e6, 0, 0, 1}, {0, 0, 0, 1}}};

  const PackedSphere* packedBySlot() const { return packed.data() - paddingSlots[0]; }
  SphereSpan span(int first, int end) {
    return {end - first, plain(all.data() + first), packed.data() - paddingSlots[0] + first, units};
  }

  const Sphere& operator[](int slot) const { return all[slot]; }
  int count() const { return static_cast<int>(all.size()); }
};

/// A contact as output shows it.
struct ShownContact {
  int first;   ///< A slot.
  int second;  ///< A slot, or −1 for a wall.
  Vector3 normal;
  double firstLever;
  double secondLever;
  double overlap;  ///< That which carries force, over the smaller radius.
  ContactForce force;
};

}  // namespace pm::dem
