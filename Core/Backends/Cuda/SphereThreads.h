#pragma once

#include "Core/Backends/Cuda/Launch.h"
#include "Core/Backends/Cuda/SiteThreads.h"

// The motion of spheres and clumps. Each of these is the work of one thread.
namespace pm::PM_THREAD_LANES {

/// The lattices, as their spheres see them.
struct SiteView {
  dem::BondProbe probe;
  const double* velocity[3];
  Vec<double, 3> origin;
};

/// By slot.
struct SphereView {
  dem::Sphere* spheres;
  dem::SphereLoad* loads;
  device::Follower* followers;
};

/// A CriticalRate as one number that atomics can raise. Its id takes the rate's last 32 bits.
struct RateKey {
  double key = 0;

  PM_PORTABLE void include(const dem::CriticalRate& found) {
    if (found.id >= 0) {
      std::uint64_t bits = 0;
      memcpy(&bits, &found.rate, sizeof bits);
      bits =
          bits >> 32 << 32 | static_cast<std::uint64_t>(found.id) << 1 | (found.byDamping ? 1 : 0);
      double packed = 0;
      memcpy(&packed, &bits, sizeof bits);
      raiseAtomically(&key, packed);
    }
  }
  dem::CriticalRate rate() const {
    std::uint64_t bits = 0;
    std::memcpy(&bits, &key, sizeof bits);
    return key > 0
               ? dem::CriticalRate{key, static_cast<int>((bits & UINT32_MAX) >> 1), (bits & 1) != 0}
               : dem::CriticalRate();
  }
};

struct ClumpMoveThread {
  dem::Clump* clumps;
  Vector3 gravity;
  double kick;
  double step;

  PM_PORTABLE void operator()(int index) const {
    if (clumps[index].size > 0) {
      clumps[index].advance(gravity, kick, step);
    }
  }
};

struct MoveThread {
  SphereView view;
  SiteView sites;
  const dem::Clump* clumps;
  const Vector3* anchors;
  Vector3 gravity;
  int dimension;
  double kick;
  double step;
  device::MoveTally* tallies;

  PM_PORTABLE static void include(device::Spread& spread, const Vector3& vector) {
    for (int a = 0; a < 3; ++a) {
      raiseAtomically(&spread.negatedLow[a], -vector[a]);
      raiseAtomically(&spread.high[a], vector[a]);
    }
    raiseAtomically(&spread.largestSquared, vector.squaredNorm());
  }

  PM_PORTABLE void followSite(dem::Sphere& sphere, Vector3& offset) const {
    const int id = sphere.id;
    for (int a = 0; a < dimension; ++a) {
      const double* const position = sites.probe.position[a];
      sphere.velocity[a] = sites.velocity[a][id];
      if (sites.probe.isDamaged[id] == 0) {
        offset[a] = 0;
        sites.probe.forEachCarrier(id, [&](int other, double weight) {
          offset[a] += weight * (position[other] - position[id]);
          sphere.velocity[a] += weight * (sites.velocity[a][other] - sites.velocity[a][id]);
        });
      }
      sphere.position[a] = sites.origin[a] + position[id] + offset[a];
    }
  }

  PM_PORTABLE void operator()(int slot) const {
    dem::Sphere sphere = view.spheres[slot];
    if (sphere.id < 0) {
      return;
    }
    const dem::SphereLoad load = view.loads[slot];
    const double powerBefore = load.lossyPowerOn(sphere);
    if (sphere.role == dem::Role::Site) {
      followSite(sphere, view.followers[slot].place);
    } else if (sphere.role == dem::Role::Member) {
      clumps[view.followers[slot].clump].carry(sphere, view.followers[slot].place);
    } else {
      load.accelerate(sphere, gravity, dimension, kick);
      sphere.position += step * sphere.velocity;
    }
    view.spheres[slot] = sphere;
    // Most threads only read the extremes, which a team then does together.
    device::MoveTally& tally = tallies[slot / teamSize % tallyCopies];
    include(tally.shifts, sphere.position - anchors[slot]);
    include(tally.velocities, sphere.velocity);
    raiseAtomically(&tally.deepest, gravity.dot(sphere.position));
    addLanesTo(tallies[slot % tallyCopies].lossyPower,
               Doubles(powerBefore + load.lossyPowerOn(sphere)));
  }
};

struct ClumpLoadThread {
  SphereView view;
  dem::Clump* clumps;
  const int* slots;  ///< By id.
  RateKey* rate;

  PM_PORTABLE void operator()(int index) const {
    dem::Clump& clump = clumps[index];
    int landingContacts = 0;
    for (int id = clump.firstId; id < clump.firstId + clump.size; ++id) {
      if (slots[id] >= 0) {
        landingContacts = view.followers[slots[id]].landingContacts;
        break;
      }
    }
    if (clump.size > 0) {
      clump.gatherLoads(
          view.spheres, view.loads, [&](int id) { return slots[id]; }, landingContacts);
      rate->include(clump.criticalRate);
    }
  }
};

/// Hands the sites their contact forces.
struct SiteForceThread {
  SphereView view;
  double* forces;

  PM_PORTABLE void operator()(int slot) const {
    const dem::Sphere& sphere = view.spheres[slot];
    for (int a = 0; a < 3 && sphere.role == dem::Role::Site; ++a) {
      forces[3L * sphere.id + a] = view.loads[slot].force[a];
    }
  }
};

}  // namespace pm::PM_THREAD_LANES
