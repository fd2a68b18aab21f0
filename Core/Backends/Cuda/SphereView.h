#pragma once

#include "Core/DEM/Lattice/MovingSites.h"
#include "Core/DEM/SphereDevice.h"
#include "Core/Simd/Team.h"
#include "Core/Simd/ThreadLanes.h"

// The spheres, as the kernels see them.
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

}  // namespace pm::PM_THREAD_LANES
