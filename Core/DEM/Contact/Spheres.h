#pragma once

#include "Core/DEM/Contact/Sphere.h"
#include "Core/Platform/AlignedVector.h"

namespace pm::dem {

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
  int wall = -1;
};

}  // namespace pm::dem
