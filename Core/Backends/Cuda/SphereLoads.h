#pragma once

#include "Core/Backends/Cuda/SphereView.h"

// What follows the contacts in a step. Each of these is the work of one thread.
namespace pm::PM_THREAD_LANES {

/// The loads on a grain or a member.
struct PushThread {
  SphereView view;
  const dem::Clump* clumps;
  const int* firstPushes;
  const device::Push* pushes;
  const device::LoadNow* loads;
  double step;

  PM_PORTABLE void operator()(int slot, LoadTally& tally) const {
    const dem::Sphere& sphere = view.spheres[slot];
    if (sphere.id < 0 || sphere.role == dem::Role::Site) {
      return;
    }
    for (int i = firstPushes[sphere.id]; i < firstPushes[sphere.id + 1]; ++i) {
      const device::LoadNow& load = loads[pushes[i].load];
      const auto forceAt = [&](const Vector3& place) {
        const Vector3 force = dem::vectorOf(load.forceOn(pushes[i], dem::vecOf(place)));
        return load.isPressure && sphere.role == dem::Role::Member
                   ? Vector3(clumps[view.followers[slot].clump].turn * force)
                   : force;
      };
      view.loads[slot].force += load.factor * forceAt(sphere.position);
      tally.work +=
          load.factorMidway *
          forceAt(sphere.position - step / 2 * sphere.velocity).dot(step * sphere.velocity);
    }
  }
};

struct ClumpLoadThread {
  SphereView view;
  dem::Clump* clumps;
  const int* slots;  ///< By id.

  PM_PORTABLE void operator()(int index, LoadTally& tally) const {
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
      tally.rate.include(clump.criticalRate);
    }
  }
};

/// Hands the sites their contact forces.
struct SiteForceThread {
  SphereView view;
  double* forces;

  PM_PORTABLE void operator()(int slot) const {
    const dem::Sphere& sphere = view.spheres[slot];
    for (int a = 0; a < 3 && sphere.role == dem::Role::Site && sphere.id >= 0; ++a) {
      forces[3L * sphere.id + a] = view.loads[slot].force[a];
    }
  }
};

}  // namespace pm::PM_THREAD_LANES
