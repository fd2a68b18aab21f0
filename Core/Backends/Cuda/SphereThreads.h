#pragma once

#include "Core/Backends/Cuda/SiteThreads.h"
#include "Core/Simd/Team.h"

// The motion of spheres and clumps. Each of these is the work of one thread.
namespace pm::PM_THREAD_LANES {

struct alignas(16) Ball {
  Vec<double, 3> centre;
  double radius;
};

/// A sphere as its partners read it, in the kernels' units.
struct alignas(16) PackedSphere {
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

struct LoadTally {
  dem::CriticalRate rate;
  double work = 0;

  PM_PORTABLE void include(const LoadTally& other) {
    rate.include(other.rate);
    work += other.work;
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
