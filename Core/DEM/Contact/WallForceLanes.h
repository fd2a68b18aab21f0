#if defined(PM_WALL_FORCE_LANES_H) == defined(HWY_TARGET_TOGGLE)
#ifdef PM_WALL_FORCE_LANES_H
#undef PM_WALL_FORCE_LANES_H
#else
#define PM_WALL_FORCE_LANES_H
#endif

#include "Core/DEM/Contact/Kernels.h"
#include "Core/Simd/Records.h"

HWY_BEFORE_NAMESPACE();
// As WallForces::contactAt and loadOf, for many spheres on one wall.
namespace pm::HWY_NAMESPACE {

template <int N>
Vec<Doubles, 3> firstThreeOf(const Vec<Doubles, N>& rows) {
  return {rows[0], rows[1], rows[2]};
}

class WallGroup {
 public:
  /// Lanes past the last repeat it.
  WallGroup(const dem::WallTask& task, int first)
      : task_(task), presses_(task.presses + first), count_(HWY_MIN(lanes, task.count - first)) {
    for (int lane = 0; lane < lanes; ++lane) {
      each_[lane] = presses_ + HWY_MIN(lane, count_ - 1);
      spheres_[lane] = task.spheres + each_[lane]->touch->sphere;
    }
  }

  /// Adds to the wall's force, torque, power, lossy power and impedance.
  void press(Vec<Doubles, 9>& totals) const {
    namespace law = dem::law;
    auto place = gather([&](int i) { return spheres_[i]->place; });
    auto motion = gather([&](int i) { return spheres_[i]->motion; });
    auto spin = firstThreeOf(gather([&](int i) { return spheres_[i]->spin; }));
    auto touch = gather([&](int i) { return each_[i]->touch->normal; });
    auto normal = firstThreeOf(touch);
    const Doubles radius = place[3];
    auto wallSpin = makeVec<Doubles, 3>([&](int a) { return task_.spin[a]; });
    auto arm =
        makeVec<Doubles, 3>([&](int a) { return place[a] - radius * normal[a] - task_.pivot[a]; });
    auto swing = cross(wallSpin, arm);
    auto wall = makeVec<Doubles, 3>([&](int a) { return swing[a] + task_.velocity[a]; });
    if (task_.belt[0] != 0 || task_.belt[1] != 0 || task_.belt[2] != 0) {
      auto belt = law::alongBelt(makeVec<Doubles, 3>([&](int a) { return task_.belt[a]; }), normal);
      wall = makeVec<Doubles, 3>([&](int a) { return wall[a] + belt[a]; });
    }
    auto rolled = cross(spin, normal);
    law::Encounter<Doubles> encounter{normal, makeVec<Doubles, 3>([&](int a) {
                                        return motion[a] - radius * rolled[a] - wall[a];
                                      }),
                                      minus(spin, wallSpin), radius - touch[3], 1.0 / motion[3]};

    auto stiffness = gather([&](int i) { return each_[i]->joint.stiffness; });
    auto losses = gather([&](int i) { return each_[i]->joint.losses; });
    auto joint = makeVec<Doubles, law::constantCount>([](int) { return 0.0; });
    joint[law::Hertz] = stiffness[0] * sqrt(radius);
    joint[law::Linear] = stiffness[1] * radius + stiffness[2];
    joint[law::Radius] = joint[law::SmallerRadius] = radius;
    joint[law::ShearRatio] = stiffness[3];
    joint[law::Friction] = losses[0];
    joint[law::RollingFriction] = losses[1];
    joint[law::DampingRatio] = losses[2];
    joint[law::TwistingFriction] = losses[3];
    auto early = gather([&](int i) { return each_[i]->touch->memory; });
    auto late = gather([&](int i) { return each_[i]->touch->memory + 4; });
    law::Memory<Doubles> memory{
        early[0], early[1], {early[2], early[3], late[0]}, {late[1], late[2], late[3]}};
    const law::Parts parts = Doubles::any(losses[3] > 0.0)   ? law::Parts::All
                             : Doubles::any(losses[1] > 0.0) ? law::Parts::Rolling
                                                             : law::Parts::Sliding;
    law::Reaction<Doubles> on =
        law::respond(joint, false, parts, encounter, Doubles(task_.step), memory);

    auto twist = cross(normal, on.force);
    auto moment = cross(arm, on.force);
    const auto isReal = Doubles::countingFrom(0) < count_;
    const auto add = [&](int row, Doubles value) {
      totals[row] += select(isReal, value, Doubles(0.0));
    };
    const Doubles power = dot(on.force, wall) + dot(on.torque, wallSpin);
    add(6, power);
    add(7, power - on.spring * dot(normal, wall));
    add(8, task_.step * on.stiffness + on.damping);
    Results results;
    law::loadedSliding(losses[0], on.force, encounter.velocity, normal).store(results.sliding);
    for (int a = 0; a < 3; ++a) {
      add(a, -on.force[a]);
      add(3 + a, -moment[a] - on.torque[a]);
      on.force[a].store(results.forces[a]);
      (on.torque[a] - radius * twist[a]).store(results.forces[3 + a]);
      storeNarrowed(on.force[a] - on.spring * normal[a], results.rest[a]);
      memory.shear[a].store(results.memory[2 + a]);
      memory.rolling[a].store(results.memory[5 + a]);
    }
    memory.forgiven.store(results.memory[0]);
    memory.closing.store(results.memory[1]);
    storeNarrowed(on.stiffness * motion[3], results.rest[3]);
    storeNarrowed(on.damping * motion[3], results.rest[4]);
    handOut(results);
  }

  static constexpr int lanes = Doubles::count;

 private:
  struct alignas(64) Results {
    double forces[6][lanes];
    double memory[8][lanes];
    double sliding[lanes];
    float rest[5][lanes];
  };

  template <class Numbers>
  static Vec<Doubles, 4> gather(const Numbers& numbersOf) {
    return doublesOf([&](int lane) { return loadRecord<Double4>(numbersOf(lane)); });
  }

  void handOut(const Results& results) const {
    for (int lane = 0; lane < count_; ++lane) {
      dem::PlainTouch& touch = *presses_[lane].touch;
      dem::PlainLoad& load = task_.loads[touch.sphere];
      for (int k = 0; k < 8; ++k) {
        touch.memory[k] = results.memory[k][lane];
      }
      dem::FacetShare& share = task_.shares[touch.share];
      share.loadedSliding += task_.step * results.sliding[lane];
      for (int a = 0; a < 3; ++a) {
        share.impulse[a] -= task_.step * results.forces[a][lane];
        load.force[a] += results.forces[a][lane];
        load.torque[a] += results.forces[3 + a][lane];
        load.lossy[a] += results.rest[a][lane];
      }
      load.stiffness += results.rest[3][lane];
      load.damping += results.rest[4][lane];
      load.contacts += results.rest[3][lane] > 0 ? 1 : 0;
    }
  }

  const dem::WallTask& task_;
  const dem::WallPress* presses_;
  int count_;
  const dem::WallPress* each_[lanes];
  const dem::PlainSphere* spheres_[lanes];
};

HWY_FLATTEN inline dem::WallTotals addWallLoads(const dem::WallTask& shared) {
  const dem::WallTask task = shared;
  auto totals = makeVec<Doubles, 9>([](int) { return 0.0; });
  for (int first = 0; first < task.count; first += WallGroup::lanes) {
    WallGroup(task, first).press(totals);
  }
  return {{totals[0].sum(), totals[1].sum(), totals[2].sum()},
          {totals[3].sum(), totals[4].sum(), totals[5].sum()},
          totals[6].sum(),
          totals[7].sum(),
          totals[8].sum()};
}

}  // namespace pm::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
