#pragma once

#include "Core/Backends/Cuda/PartnerLists.h"

namespace pm::PM_THREAD_LANES {

/// Sums the contacts of one sphere with others, in the CPU's units and precision. Both of a pair
/// compute it, each from its own side. Rounding treats the two signs alike, so they find opposite
/// forces, and no sum depends on the order of the threads.
struct PairThread {
  using Floats = QuickFloats;
  static constexpr int residents = 4;

  SphereView view;
  PartnerView lists;
  const dem::SurfaceOf<float>* surfaces;
  dem::ContactUnits units;
  float step;

  /// As dem::PackedLoad.
  struct Sums {
    Vec<double, 3> force;
    Vec<float, 3> lossy;
    Vec<float, 3> torque;
    float stiffness;
    float damping;
    int contacts;
  };

  struct Side {
    float radius;
    float softness;
    int surface;
  };

  PM_PORTABLE Side sideOf(const PackedSphere& sphere, int slot) const {
    return {static_cast<float>(sphere.ball.radius),
            sphere.isSite != 0 ? view.spheres[slot].softness : 1.0F, sphere.surface};
  }

  /// Of the square of both radii over that of the way between the centres.
  PM_PORTABLE static double excessOf(const Ball& a, const Ball& b) {
    const Vec<double, 3> way = minus(a.centre, b.centre);
    return (a.radius + b.radius) * (a.radius + b.radius) - dot(way, way);
  }

  PM_PORTABLE void addContact(int slot, const PackedSphere& a, const Side& own, std::int64_t entry,
                              Sums& sums) const {
    namespace law = dem::law;
    const Partner partner = lists.partners[entry];
    const bool isLower = slot < static_cast<int>(partner.slot);
    const PackedSphere b = view.packed[partner.slot];
    const law::Memory<float> stored = lists.memoryAt(entry);
    const Side other = sideOf(b, partner.slot);
    Side low = own;
    Side high = other;
    if (!isLower) {
      low = other;
      high = own;
    }
    const law::Joint<float> constants = dem::jointBetween(low, high, surfaces);
    const auto joint = makeVec<Floats, law::constantCount>([&](int i) { return constants[i]; });

    auto way = makeVec<Floats, 3>([&](int i) { return a.ball.centre[i] - b.ball.centre[i]; });
    way[0] += isLower ? 1e-15F : -1e-15F;  // Two centres may coincide.
    const Floats radii = own.radius + other.radius;
    // Exactly rounded, since an overlap that is forgiven has a margin of only a few bits.
    const Floats distance = std::sqrt(dot(way, way).raw);
    const Floats inverse = 1.0 / distance;
    const Floats closeness = distance / radii;
    law::Encounter<Floats> encounter{};
    encounter.overlap = static_cast<float>(excessOf(a.ball, b.ball)) / (radii + distance).raw;
    encounter.normal = makeVec<Floats, 3>([&](int i) { return way[i] * inverse; });
    const Vec<Floats, 3> rolled =
        cross(makeVec<Floats, 3>([&](int i) { return a.rim[i] + b.rim[i]; }), encounter.normal);
    encounter.velocity = makeVec<Floats, 3>(
        [&](int i) { return Floats(a.velocity[i] - b.velocity[i]) - closeness * rolled[i]; });
    encounter.mass = 1.0 / Floats(a.inverseMass + b.inverseMass);
    const law::Parts parts = constants[law::TwistingFriction] + constants[law::JkrPullOff] > 0
                                 ? law::Parts::All
                             : constants[law::RollingFriction] > 0 ? law::Parts::Rolling
                                                                   : law::Parts::Sliding;
    if (parts != law::Parts::Sliding) {
      // The product that is fused with the difference must be the same from both sides.
      encounter.spin = makeVec<Floats, 3>([&](int i) {
        const Floats spin = Floats(isLower ? a.rim[i] : b.rim[i]) / low.radius -
                            Floats(isLower ? b.rim[i] : a.rim[i]) / high.radius;
        return isLower ? spin : -spin;
      });
    }

    const auto widened = [](const Vec<float, 3>& vector) {
      return makeVec<Floats, 3>([&](int i) { return vector[i]; });
    };
    const auto plain = [](const Vec<Floats, 3>& vector) {
      return makeVec<float, 3>([&](int i) { return vector[i].raw; });
    };
    law::Memory<Floats> memory{stored.forgiven, stored.closing, widened(stored.shear),
                               widened(stored.rolling)};
    const law::Reaction<Floats> result =
        law::respond(joint, false, parts, encounter, Floats(step), memory);
    const bool isRemembered =
        max(encounter.overlap, result.stiffness).raw > 0 && memory.forgiven.raw >= 0;
    if (isRemembered) {
      lists.memories[entry] = {
          {memory.forgiven.raw, memory.closing.raw, plain(memory.shear), plain(memory.rolling)}};
    }
    if (isRemembered != (partner.isRemembered != 0)) {
      lists.partners[entry] = {partner.slot, isRemembered ? 1U : 0U};
    }

    const Vec<Floats, 3> twist = cross(result.force, encounter.normal);
    for (int i = 0; i < 3; ++i) {
      sums.force[i] += result.force[i].raw;
      sums.lossy[i] += (result.force[i] - result.spring * encounter.normal[i]).raw;
      sums.torque[i] += (result.torque[i] + closeness * own.radius * twist[i]).raw;
    }
    sums.stiffness += result.stiffness.raw;
    sums.damping += result.damping.raw;
    sums.contacts += result.stiffness.raw > 0 ? 1 : 0;
  }

  PM_PORTABLE dem::SphereLoad loadOf(const Sums& sums, const PackedSphere& own) const {
    dem::SphereLoad load;
    for (int i = 0; i < 3; ++i) {
      load.force[i] = units.force() * sums.force[i];
      load.lossy[i] = static_cast<float>(units.force()) * sums.lossy[i];
      load.torque[i] = own.isSite != 0 ? 0 : units.force() * units.length * sums.torque[i];
    }
    const auto rate = static_cast<float>(1 / units.time);
    load.stiffness = sums.stiffness * own.inverseMass * rate * rate;
    load.damping = sums.damping * own.inverseMass * rate;
    load.contacts = sums.contacts;
    return load;
  }

  /// A bit for each. They are picked first, so that no thread idles for a pair that is apart.
  PM_PORTABLE std::uint32_t touchingAmong(const Ball& own, std::int64_t start, int count) const {
    std::uint32_t touching = 0;
    for (int i = 0; i < count; ++i) {
      const Partner partner = lists.partners[start + std::int64_t{i} * teamSize];
      if (partner.isRemembered != 0 || excessOf(own, view.packed[partner.slot].ball) > 0) {
        touching |= 1U << i;
      }
    }
    return touching;
  }

  PM_PORTABLE void operator()(int slot, LoadTally& tally) const {
    constexpr int bits = 32;
    const PackedSphere own = view.packed[slot];
    const Side side = sideOf(own, slot);
    const int count = lists.counts[slot];
    Sums sums{};
    for (int first = 0; first < count; first += bits) {
      const std::int64_t start = lists.entry(slot, first);
      std::uint32_t touching = touchingAmong(own.ball, start, std::min(count - first, +bits));
      for (; touching != 0; touching &= touching - 1) {
        addContact(slot, own, side, start + std::int64_t{lowestOf(touching)} * teamSize, sums);
      }
    }
    const dem::SphereLoad load = view.loads[slot] = loadOf(sums, own);
    view.includeRate(slot, load, tally.rate);
  }
};

}  // namespace pm::PM_THREAD_LANES
