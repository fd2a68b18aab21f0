#pragma once

#include "Core/DEM/Lattice/BondLanes.h"
#include "Core/DEM/Lattice/LatticeDevice.h"

// A lattice's step. Each of these is the work of one thread, in the order in which they run.
namespace pm::PM_THREAD_LANES {

struct SiteTally {
  double squaredSpeed = 0;
  double stiffening = 1;
  double squeeze = 0;
  double barrierStiffening = 1;
  double lostPower = 0;
  double external = 0;
  double dissipated = 0;

  PM_PORTABLE void include(const SiteTally& other) {
    raiseTo(squaredSpeed, other.squaredSpeed);
    raiseTo(stiffening, other.stiffening);
    raiseTo(squeeze, other.squeeze);
    raiseTo(barrierStiffening, other.barrierStiffening);
    lostPower += other.lostPower;
    external += other.external;
    dissipated += other.dissipated;
  }
};

template <int D, bool Nonlinear>
struct PressureThread {
  dem::StepData data;
  PM_PORTABLE void operator()(int id) const { findPressure<D, Nonlinear>(data, id); }
};

struct SiteConstraints {
  const double* masses;
  const double* contactForces;
  const int* firstPushes;
  const device::Push* pushes;
  const device::LoadNow* loads;
  const int* firstHolds;
  const device::SiteHold* holds;
  const double* displacements;
  double* heldVelocities;
  double drag;
  const double* sharedForces;  ///< These two may be null.
  const double* followerForces;
  double lastStep;
};

template <int D, bool WithPressure, bool Damped, bool Nonlinear>
struct SiteThread {
  dem::StepData data;
  SiteConstraints on;

  PM_PORTABLE void apply(int id, int axis, double force) const {
    const double change = data.kick * data.inverseMass[id] * force;
    data.nextVelocity[axis][id] += change;
    data.nextPosition[axis][id] += data.drift * change;
  }

  // Returns the work of the loads and supports.
  PM_PORTABLE double constrain(int id) const {
    for (int a = 0; a < D && on.contactForces != nullptr; ++a) {
      apply(id, a, on.contactForces[3L * id + a]);
    }
    for (const double* forces : {on.sharedForces, on.followerForces}) {
      for (int a = 0; a < D && forces != nullptr; ++a) {
        apply(id, a, forces[3L * id + a]);
      }
    }
    Vec<double, D> midway{};
    for (int i = on.firstPushes[id]; i < on.firstPushes[id + 1]; ++i) {
      const Vec<double, D> force = on.loads[on.pushes[i].load].forceOn(
          on.pushes[i], makeVec<double, D>([&](int a) { return data.position[a][id]; }));
      for (int a = 0; a < D; ++a) {
        apply(id, a, on.loads[on.pushes[i].load].factor * force[a]);
        midway[a] += on.loads[on.pushes[i].load].factorMidway * force[a];
      }
    }
    double work = 0;
    for (int i = on.firstHolds[id]; i < on.firstHolds[id + 1] && data.inverseMass[id] > 0; ++i) {
      const device::SiteHold& hold = on.holds[i];
      const double target = hold.place + on.displacements[3 * hold.support + hold.axis];
      const double velocity = (target - data.position[hold.axis][id]) / data.drift;
      work += on.masses[id] * (velocity - data.nextVelocity[hold.axis][id]) *
              (on.heldVelocities[i] + velocity) / 2;
      data.nextVelocity[hold.axis][id] = on.heldVelocities[i] = velocity;
      data.nextPosition[hold.axis][id] = target;
    }
    return work +
           data.drift * sumOver<D>([&](int a) { return midway[a] * data.nextVelocity[a][id]; });
  }

  PM_PORTABLE void operator()(int id, SiteTally& tally) const {
    const auto followerPower = [&](const double* const* velocity) {
      return on.followerForces == nullptr ? 0 : sumOver<D>([&](int a) {
        return on.followerForces[3L * id + a] * velocity[a][id];
      });
    };
    const double powerBefore = followerPower(data.velocity);
    SitePeaks peaks;
    advanceSites<D, WithPressure, Damped, Nonlinear>(data, id, peaks);
    const dem::Extremes found = peaks.extremes();
    tally.include({found.squaredSpeed, found.stiffening, found.squeeze, 1, found.lostPower});
    tally.external += constrain(id);
    tally.external +=
        (on.lastStep * powerBefore + data.drift * followerPower(data.nextVelocity)) / 2;
    if (on.drag > 0) {
      const auto velocity = makeVec<double, D>([&](int a) { return data.nextVelocity[a][id]; });
      tally.dissipated += on.drag * on.masses[id] * dot(velocity, velocity) * data.drift;
    }
  }
};

/// Gives one component of the sites of a tie their mean by mass.
struct TieThread {
  const int* firstTied;
  const int* tied;
  const double* masses;
  double* values;

  PM_PORTABLE void operator()(int tie) const {
    const double first = values[tied[firstTied[tie]]];
    double sum = 0;
    double mass = 0;
    for (int i = firstTied[tie]; i < firstTied[tie + 1]; ++i) {
      sum += masses[tied[i]] * (values[tied[i]] - first);
      mass += masses[tied[i]];
    }
    for (int i = firstTied[tie]; i < firstTied[tie + 1]; ++i) {
      values[tied[i]] = first + sum / mass;
    }
  }
};

}  // namespace pm::PM_THREAD_LANES
