#pragma once

#include <thrust/binary_search.h>
#include <thrust/execution_policy.h>

#include "Core/Backends/Cuda/SiteThreads.h"

// Contact between sites. Each of these is the work of one thread, for one ball. A pair is listed
// by both its balls, which compute it the same way round and so find the same force.
namespace pm::PM_THREAD_LANES {

/// The lattices, as their balls see them.
struct SiteView {
  dem::BondProbe probe;
  const double* velocity[3];
  Vec<double, 3> origin;
};

struct Partner {
  int slot;
  dem::law::Memory<float> memory;
};

/// Each ball's, by rising slot.
struct PartnerLists {
  int* firsts;
  Partner* partners;
};

struct MoveThread {
  SiteView sites;
  device::Ball* balls;
  device::MoveTally* tallies;

  PM_PORTABLE static void include(device::Spread& spread, const Vec<double, 3>& vector) {
    for (int a = 0; a < 3; ++a) {
      raiseAtomically(&spread.negatedLow[a], -vector[a]);
      raiseAtomically(&spread.high[a], vector[a]);
    }
    raiseAtomically(&spread.largestSquared, dot(vector, vector));
  }

  PM_PORTABLE void operator()(int slot) const {
    device::Ball& ball = balls[slot];
    double power = 0;
    for (int a = 0; a < sites.probe.dimension; ++a) {
      const double* const position = sites.probe.position[a];
      double velocity = sites.velocity[a][ball.id];
      if (sites.probe.isDamaged[ball.id] == 0) {
        ball.offset[a] = 0;
        sites.probe.forEachCarrier(ball.id, [&](int other, double weight) {
          ball.offset[a] += weight * (position[other] - position[ball.id]);
          velocity += weight * (sites.velocity[a][other] - sites.velocity[a][ball.id]);
        });
      }
      power += ball.load.lossy[a] * (ball.velocity[a] + velocity);
      ball.position[a] = sites.origin[a] + position[ball.id] + ball.offset[a];
      ball.velocity[a] = velocity;
    }
    device::MoveTally& tally = tallies[slot % tallyCopies];
    include(tally.shifts, minus(ball.position, ball.anchor));
    include(tally.velocities, ball.velocity);
    addLanesTo(tally.lossyPower, Doubles(power));
  }
};

/// Cells wide enough that all partners of a ball are in those around its own. Their keys repeat
/// far away.
struct Cells {
  double width;
  std::uint64_t* keys;  ///< Once they are sorted, `slots` has the ball of each.
  int* slots;
  int count;

  PM_PORTABLE std::uint64_t keyOf(const device::Ball& ball, const Vec<int, 3>& shift) const {
    constexpr int bits = 21;
    std::uint64_t key = 0;
    for (int a = 2; a >= 0; --a) {
      const auto cell = static_cast<std::int64_t>(std::floor(ball.position[a] / width)) + shift[a];
      key = key << bits | static_cast<std::uint64_t>(cell & ((1 << bits) - 1));
    }
    return key;
  }
};

struct CellThread {
  Cells cells;
  device::Ball* balls;

  PM_PORTABLE void operator()(int slot) const {
    balls[slot].anchor = balls[slot].position;
    cells.keys[slot] = cells.keyOf(balls[slot], {});
    cells.slots[slot] = slot;
  }
};

/// First it counts a ball's partners. Once the counts are summed it lists them, with their memory.
template <bool Lists>
struct PartnerThread {
  SiteView sites;
  Cells cells;
  const device::Ball* balls;
  double skin;
  PartnerLists old;
  PartnerLists fresh;

  PM_PORTABLE bool mayTouch(const device::Ball& a, const device::Ball& b) const {
    return norm(minus(a.position, b.position)) < a.radius + b.radius + skin &&
           (a.piece != b.piece || !sites.probe.areJoined(a.id, b.id, a.spacing));
  }

  PM_PORTABLE void insert(int slot, int other, int count) const {
    Partner* const list = fresh.partners + fresh.firsts[slot];
    for (; count > 0 && list[count - 1].slot > other; --count) {
      list[count] = list[count - 1];
    }
    list[count] = {other, {}};
    for (int i = old.firsts[slot]; i < old.firsts[slot + 1]; ++i) {
      if (old.partners[i].slot == other) {
        list[count] = old.partners[i];
      }
    }
  }

  PM_PORTABLE void operator()(int slot) const {
    const bool isFlat = sites.probe.dimension == 2;
    int count = 0;
    for (int near = 0; near < (isFlat ? 9 : 27); ++near) {
      const std::uint64_t key =
          cells.keyOf(balls[slot], {near % 3 - 1, near / 3 % 3 - 1, isFlat ? 0 : near / 9 - 1});
      for (auto i = thrust::lower_bound(thrust::seq, cells.keys, cells.keys + cells.count, key) -
                    cells.keys;
           i < cells.count && cells.keys[i] == key; ++i) {
        const int other = cells.slots[i];
        if (other != slot && mayTouch(balls[std::min(slot, other)], balls[std::max(slot, other)])) {
          if (Lists) {
            insert(slot, other, count);
          }
          ++count;
        }
      }
    }
    if (!Lists) {
      fresh.firsts[slot] = count;
    }
  }
};

struct RateTally {
  double rate = 0;
  double slot = -1;
};

PM_PORTABLE inline dem::CriticalRate criticalRateOf(const device::Ball& ball) {
  dem::CriticalRate criticalRate;
  criticalRate.includeSite(ball.load.stiffness, ball.load.damping, ball.bondStep, ball.id);
  return criticalRate;
}

struct ContactThread {
  device::Ball* balls;
  PartnerLists lists;
  const dem::Surface* surfaces;
  dem::ContactUnits units;
  double step;
  double* contactForces;
  RateTally* tally;

  // Sites do not turn, so nothing is remembered of rolling.
  PM_PORTABLE dem::law::Reaction<double> respond(const device::Ball& a, const device::Ball& b,
                                                 const dem::law::Encounter<double>& encounter,
                                                 dem::law::Memory<float>& stored) const {
    const double speed = units.length / units.time;
    dem::law::Memory<double> memory{
        units.length * stored.forgiven, speed * stored.closing,
        makeVec<double, 3>([&](int i) { return units.force() * stored.shear[i]; })};
    const dem::law::Joint<double> joint = dem::jointBetween(a, b, surfaces);
    const dem::law::Reaction<double> reaction = dem::law::respond(
        joint, false, joint[dem::law::RollingFriction] > 0, encounter, step, memory);
    stored = {static_cast<float>(memory.forgiven / units.length),
              static_cast<float>(memory.closing / speed), makeVec<float, 3>([&](int i) {
                return static_cast<float>(memory.shear[i] / units.force());
              })};
    return reaction;
  }

  PM_PORTABLE void operator()(int slot) const {
    device::Ball& own = balls[slot];
    device::Ball::Load load{};
    for (int i = lists.firsts[slot]; i < lists.firsts[slot + 1]; ++i) {
      Partner& partner = lists.partners[i];
      const device::Ball& a = balls[std::min(slot, partner.slot)];
      const device::Ball& b = balls[std::max(slot, partner.slot)];
      Vec<double, 3> way = minus(a.position, b.position);
      way[0] += 1e-15 * units.length;  // Two centres may coincide.
      const double distance = norm(way);
      const dem::law::Encounter<double> encounter{
          makeVec<double, 3>([&](int k) { return way[k] / distance; }),
          minus(a.velocity, b.velocity),
          {},
          a.radius + b.radius - distance,
          1 / (a.inverseMass + b.inverseMass)};
      if (!(encounter.overlap > 0)) {
        partner.memory = {};
        continue;
      }
      const dem::law::Reaction<double> reaction = respond(a, b, encounter, partner.memory);
      const double side = slot < partner.slot ? 1 : -1;
      for (int k = 0; k < 3; ++k) {
        load.force[k] += side * reaction.force[k];
        load.lossy[k] +=
            static_cast<float>(side * (reaction.force[k] - reaction.spring * encounter.normal[k]));
      }
      load.stiffness += static_cast<float>(reaction.stiffness * own.inverseMass);
      load.damping += static_cast<float>(reaction.damping * own.inverseMass);
      load.contacts += reaction.stiffness > 0 ? 1 : 0;
    }
    own.load = load;
    for (int k = 0; k < 3; ++k) {
      contactForces[3L * own.id + k] = load.force[k];
    }
    raiseAtomically(&tally->rate, criticalRateOf(own).rate);
  }
};

struct HighestRateThread {
  const device::Ball* balls;
  RateTally* tally;

  PM_PORTABLE void operator()(int slot) const {
    // The margin is for a kernel that rounds in another way.
    if (criticalRateOf(balls[slot]).rate > (1 - 1e-12) * tally->rate) {
      raiseAtomically(&tally->slot, slot);
    }
  }
};

}  // namespace pm::PM_THREAD_LANES
