#pragma once

#include "Core/Backends/Cuda/SphereView.h"

// The motion of clumps and spheres.
namespace pm::PM_THREAD_LANES {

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
  dem::MovingSites sites;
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
    // A thread then reads and writes 16 bytes at once.
    static_assert(sizeof(dem::Sphere) % 16 == 0);
    auto& stored = *static_cast<dem::Sphere*>(__builtin_assume_aligned(view.spheres + slot, 16));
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

}  // namespace pm::PM_THREAD_LANES
