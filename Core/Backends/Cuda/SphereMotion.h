#pragma once

#include <algorithm>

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

/// A team moves some rows of spheres. It passes each row through its shared memory, since threads
/// that each read and wrote a whole record would use a part of every transfer.
struct MoveTeam {
  static constexpr int residents = 16;

  struct Row {
    dem::Sphere spheres[teamSize];
    PackedSphere packed[teamSize];
    dem::SphereLoad loads[teamSize];
    Vector3 anchors[teamSize];
  };

  SphereView view;
  dem::MovingSites sites;
  const dem::Clump* clumps;
  const Vector3* anchors;
  Vector3 gravity;
  int dimension;
  double kick;
  double step;
  SpherePacker pack;
  int count;
  int inTeam;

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

  PM_PORTABLE void move(int slot, dem::Sphere& sphere, const dem::SphereLoad& load,
                        const Vector3& anchor, device::MoveTally& tally) const {
    const double powerBefore = load.lossyPowerOn(sphere);
    if (sphere.role == dem::Role::Site) {
      followSite(sphere, view.followers[slot].place);
    } else if (sphere.role == dem::Role::Member) {
      clumps[view.followers[slot].clump].carry(sphere, view.followers[slot].place);
    } else {
      load.accelerate(sphere, gravity, dimension, kick);
      sphere.position += step * sphere.velocity;
    }
    tally.deepest = max(tally.deepest, gravity.dot(sphere.position));
    tally.lossyPower += powerBefore + load.lossyPowerOn(sphere);
    tally.shifts.include(sphere.position - anchor);
    tally.velocities.include(sphere.velocity);
  }

  PM_PORTABLE void operator()(int team, float* shared, device::MoveTally& tally) const {
    Row& row = *reinterpret_cast<Row*>(shared);
    for (int first = team * inTeam; first < std::min(count, (team + 1) * inTeam);
         first += teamSize) {
      const int size = std::min(count - first, +teamSize);
      forMembers([&](int member) {
        copyTogether(member, view.spheres + first, size, row.spheres);
        copyTogether(member, view.loads + first, size, row.loads);
        copyTogether(member, anchors + first, size, row.anchors);
      });
      forMembers([&](int member) {
        if (member < size) {
          dem::Sphere sphere = row.spheres[member];
          if (sphere.id >= 0) {
            move(first + member, sphere, row.loads[member], row.anchors[member], tally);
          }
          row.spheres[member] = sphere;
          row.packed[member] = pack(sphere);
        }
      });
      forMembers([&](int member) {
        copyTogether(member, row.spheres, size, view.spheres + first);
        copyTogether(member, row.packed, size, view.packed + first);
      });
    }
  }
};

}  // namespace pm::PM_THREAD_LANES
