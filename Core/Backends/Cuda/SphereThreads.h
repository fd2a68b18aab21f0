#pragma once

#include "Core/Backends/Cuda/SiteThreads.h"

// The motion of spheres and clumps. Each of these is the work of one thread.
namespace pm::PM_THREAD_LANES {

/// The lattices, as their spheres see them.
struct SiteView {
  dem::BondProbe probe;
  const double* velocity[3];
  Vec<double, 3> origin;
};

struct alignas(16) Ball {
  Vec<double, 3> centre;
  double radius;
};

/// A sphere as its partners read it, in the kernels' units.
struct alignas(64) PackedSphere {
  Ball ball;
  Vec<float, 3> velocity;
  float inverseMass;
  Vec<float, 3> rim;  ///< The spin times the radius.
  int surface : 31;
  unsigned isSite : 1;
};

class SpherePacker {
 public:
  explicit SpherePacker(const dem::ContactUnits& units)
      : perLength_(1 / units.length), perSpeed_(units.time / units.length), mass_(units.mass) {}

  PM_PORTABLE PackedSphere operator()(const dem::Sphere& sphere) const {
    const auto speedOf = [&](const Vector3& vector) {
      return makeVec<float, 3>([&](int a) { return static_cast<float>(perSpeed_ * vector[a]); });
    };
    return {{dem::vecOf(perLength_ * sphere.position), perLength_ * sphere.radius},
            speedOf(sphere.velocity),
            static_cast<float>(mass_ * sphere.inverseMass),
            speedOf((sphere.turns() ? sphere.radius : 0) * sphere.spin),
            sphere.surface,
            sphere.role == dem::Role::Site ? 1U : 0U};
  }

 private:
  double perLength_;
  double perSpeed_;
  double mass_;
};

/// By slot.
struct SphereView {
  dem::Sphere* spheres;
  PackedSphere* packed;
  dem::SphereLoad* loads;
  device::Follower* followers;

  /// A thread then reads and writes 16 bytes at once.
  PM_PORTABLE dem::Sphere& aligned(int slot) const {
    static_assert(sizeof(dem::Sphere) % 16 == 0);
    return *static_cast<dem::Sphere*>(__builtin_assume_aligned(spheres + slot, 16));
  }

  /// A member's is its clump's.
  PM_PORTABLE void includeRate(int slot, const dem::SphereLoad& load,
                               dem::CriticalRate& rate) const {
    dem::CriticalRate own;
    if (load.contacts > 0 && spheres[slot].role == dem::Role::Site) {
      own.includeSite(load.stiffness, load.damping, followers[slot].bondStep, spheres[slot].id);
    } else if (load.contacts > 0 && spheres[slot].role == dem::Role::Grain) {
      own.include(load.stiffness, load.damping, spheres[slot].id);
    }
    rate.include(own);
  }
};

struct PackThread {
  SphereView view;
  SpherePacker pack;
  PM_PORTABLE void operator()(int slot) const { view.packed[slot] = pack(view.spheres[slot]); }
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
  static constexpr int residents = 4;

  SphereView view;
  SiteView sites;
  const dem::Clump* clumps;
  const Vector3* anchors;
  Vector3 gravity;
  int dimension;
  double kick;
  double step;
  SpherePacker pack;

  PM_PORTABLE void followSite(dem::Sphere& sphere, Vector3& offset) const {
    const int id = sphere.id;
    for (int a = 0; a < 3; ++a) {
      if (a == dimension) {
        break;  // With a fixed count the loop is unrolled, and the sphere stays in registers.
      }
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

  PM_PORTABLE void operator()(int slot, device::MoveTally& tally) const {
    dem::Sphere& stored = view.aligned(slot);
    dem::Sphere sphere = stored;
    const dem::SphereLoad load = view.loads[slot];
    const Vector3 anchor = anchors[slot];
    if (sphere.id < 0) {
      return;
    }
    const double powerBefore = load.lossyPowerOn(sphere);
    if (sphere.role == dem::Role::Site) {
      followSite(sphere, view.followers[slot].place);
    } else if (sphere.role == dem::Role::Member) {
      clumps[view.followers[slot].clump].carry(sphere, view.followers[slot].place);
    } else {
      load.accelerate(sphere, gravity, dimension, kick);
      sphere.position += step * sphere.velocity;
    }
    stored = sphere;
    view.packed[slot] = pack(sphere);
    tally.deepest = max(tally.deepest, gravity.dot(sphere.position));
    tally.lossyPower += powerBefore + load.lossyPowerOn(sphere);
    tally.shifts.include(sphere.position - anchor);
    tally.velocities.include(sphere.velocity);
  }
};

struct ClumpLoadThread {
  SphereView view;
  dem::Clump* clumps;
  const int* slots;  ///< By id.

  PM_PORTABLE void operator()(int index, dem::CriticalRate& rate) const {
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
      rate.include(clump.criticalRate);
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
