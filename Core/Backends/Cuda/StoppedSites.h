#pragma once

#include "Core/Backends/Cuda/SiteThreads.h"
#include "Core/Backends/Cuda/SphereWalls.h"

// As dem::WallConstraints, with a thread for each sphere near a wall. These stand in the order in
// which they run.
namespace pm::PM_THREAD_LANES {

struct ConstraintView {
  WallNeighbours near;
  dem::MovingSites sites;
  dem::ConstraintStep step;
  dem::WallConstraint* constraints;  ///< These two for each touch.
  bool* areActive;

  template <class Visit>
  PM_PORTABLE void forActive(int index, const Visit& visit) const {
    const int first = near.touches.firsts[near.slots[index]];
    for (int i = first; i < first + near.touches.counts[near.slots[index]]; ++i) {
      if (areActive[i]) {
        visit(constraints[i], areActive[i]);
      }
    }
  }
};

struct PrepareThread {
  ConstraintView view;
  SphereView spheres;
  const dem::Surface* surfaces;
  const dem::StoppingWall* walls;

  PM_PORTABLE void operator()(int index) const {
    const int slot = view.near.slots[index];
    const dem::Sphere& sphere = spheres.spheres[slot];
    const dem::Surface& own = surfaces[sphere.surface];
    const int first = view.near.touches.firsts[slot];
    for (int i = first; i < first + view.near.touches.counts[slot]; ++i) {
      dem::WallTouch& touch = view.near.touches.touches[i];
      view.areActive[i] = own.isStoppedByWalls;
      if (own.isStoppedByWalls) {
        view.constraints[i] = {
            touch,      sphere,   surfaces, spheres.followers[slot].spacing, walls[touch.wall],
            view.sites, view.step};
      }
    }
  }
};

struct CrowdingThread {
  ConstraintView view;
  double* crowding;

  PM_PORTABLE void operator()(int index) const {
    view.forActive(index, [&](const dem::WallConstraint& constraint, bool& isActive) {
      isActive = !constraint.comesApart(view.sites, view.step.size);
      for (const dem::SiteShare& share : constraint.point()) {
        if (isActive) {
          addAtomically(crowding + share.site, std::fabs(share.weight));
        }
      }
    });
  }
};

struct SweepThread {
  ConstraintView view;
  const double* masses;
  const double* crowding;  ///< Null after the first sweep.
  double* changes;         ///< Of velocity; three for each site.

  PM_PORTABLE void operator()(int index) const {
    view.forActive(index, [&](dem::WallConstraint& constraint, bool /*isActive*/) {
      if (crowding != nullptr) {
        constraint.shareMasses(masses, [&](int site) { return crowding[site]; });
      }
      const Vector3 impulse = constraint.relax(view.sites, view.step.size);
      for (const dem::SiteShare& share : constraint.point()) {
        for (int a = 0; a < 3; ++a) {
          addLanesTo(changes[3L * share.site + a],
                     Doubles(share.weight * impulse[a] / (view.step.size * masses[share.site])));
        }
      }
    });
  }
};

/// As Lattices::deflect. It leaves the changes as zeros.
template <int D>
struct DeflectThread {
  SiteConstraints on;
  const double* inverseMass;
  double* position[D];
  double* velocity[D];
  double* changes;
  double step;

  PM_PORTABLE void operator()(int id, SiteTally& tally) const {
    double* const own = changes + 3L * id;
    if (own[0] == 0 && own[1] == 0 && own[2] == 0) {
      return;
    }
    for (int i = on.firstHolds[id]; i < on.firstHolds[id + 1]; ++i) {
      own[on.holds[i].axis] = 0;
    }
    const double mass = inverseMass[id] > 0 ? 1 / inverseMass[id] : 0;
    for (int a = 0; a < D; ++a) {
      tally.dissipated += on.drag * step * mass * own[a] * (2 * velocity[a][id] + own[a]);
      velocity[a][id] += own[a];
      position[a][id] += step * own[a];
    }
    const auto place = makeVec<double, D>([&](int a) { return position[a][id]; });
    for (int i = on.firstPushes[id]; i < on.firstPushes[id + 1] && mass > 0; ++i) {
      const device::LoadNow& load = on.loads[on.pushes[i].load];
      const Vec<double, D> force = load.forceOn(on.pushes[i], place);
      tally.external +=
          step * load.factorMidway * sumOver<D>([&](int a) { return force[a] * own[a]; });
    }
    own[0] = own[1] = own[2] = 0;
  }
};

struct FinishThread {
  ConstraintView view;

  PM_PORTABLE void operator()(int index, SiteTally& tally) const {
    view.forActive(index, [&](const dem::WallConstraint& constraint, bool /*isActive*/) {
      constraint.finish(view.sites, view.step, tally.external, tally.dissipated);
    });
  }
};

class StoppedSites {
 public:
  /// Before the sites move. There are no `walls` unless they stop a lattice.
  void prepare(const std::vector<dem::StoppingWall>& walls, const WallNeighbours& near,
               const SphereView& spheres, const dem::Surface* surfaces,
               const dem::MovingSites& sites, const dem::ConstraintStep& step) {
    count_ = walls.empty() ? 0 : near.count;
    if (count_ > 0) {
      walls_.load(walls);
      constraints_.makeRoom(near.touchRoom);
      areActive_.makeRoom(near.touchRoom);
      view_ = {near, sites, step, constraints_.raw(), areActive_.raw()};
      launchThreads(count_, PrepareThread{view_, spheres, surfaces, walls_.raw()});
    }
  }

  template <int D>
  void enforce(const dem::MovingSites& sites, int siteCount, DeflectThread<D> deflect,
               Tallies<SiteTally>& tallies) {
    if (count_ == 0) {
      return;
    }
    view_.sites = sites;
    crowding_.assign(siteCount, 0.0);
    changes_.resize(3L * siteCount);
    deflect.changes = changes_.raw();
    launchThreads(count_, CrowdingThread{view_, crowding_.raw()});
    for (int sweep = 0; sweep < dem::constraintSweeps; ++sweep) {
      launchThreads(count_, SweepThread{view_, deflect.on.masses,
                                        sweep == 0 ? crowding_.raw() : nullptr, changes_.raw()});
      tallies.launchThreads(siteCount, deflect);
    }
    tallies.launchThreads(count_, FinishThread{view_});
  }

 private:
  int count_ = 0;
  ConstraintView view_{};
  DeviceArray<dem::StoppingWall> walls_;
  DeviceArray<dem::WallConstraint> constraints_;
  DeviceArray<bool> areActive_;
  DeviceArray<double> crowding_, changes_;
};

}  // namespace pm::PM_THREAD_LANES
