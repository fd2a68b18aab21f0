#if defined(PM_BOND_LANES_H) == defined(HWY_TARGET_TOGGLE)
#ifdef PM_BOND_LANES_H
#undef PM_BOND_LANES_H
#else
#define PM_BOND_LANES_H
#endif

#include "Core/DEM/Lattice/Kernels.h"
#ifdef PM_THREAD_LANES
#include "Core/Simd/ThreadLanes.h"
#else
#include "Core/Simd/Lanes.h"
#endif

HWY_BEFORE_NAMESPACE();
// Each particle sums its own bonds, so every bond is computed twice and nothing is shared.
// Vectors of lanes are not const here: GCC 12 would keep them in memory, which is much slower.
namespace pm::HWY_NAMESPACE {

using dem::BondSlot;
using dem::groupSize;
using dem::StepData;

// One slot, as seen by the lanes that start at particle `id`, which is `lane` of its group.
struct SlotLanes {
  const dem::BondView& bonds;
  const BondSlot& slot;
  int id;
  int lane;

  PM_PORTABLE Doubles neighbours(const double* values) const {
    return __builtin_expect(static_cast<long>(slot.neighbourList < 0), 1) != 0
               ? Doubles::load(values + id + slot.offset)
               : Doubles::gather(values, bonds.neighbourLists + slot.neighbourList + lane);
  }
  PM_PORTABLE Doubles coefficient(std::uint32_t offset) const {
    return Doubles::load(bonds.coefficients + offset + lane);
  }
};

template <int D>
struct Span {
  Vec<Doubles, D> way;
  Doubles inverseLength;
  Doubles extension;  ///< That of a linear bond with the same energy.
  Doubles slope;
  Doubles stiffening;
};

template <int D>
PM_PORTABLE Vec<Doubles, D> loadVector(const double* const* components, int id) {
  return makeVec<Doubles, D>([&](int a) { return Doubles::load(components[a] + id); });
}

template <bool Nonlinear, int D>
PM_PORTABLE Span<D> spanOf(const SlotLanes& bond, const StepData& data,
                           const Vec<Doubles, D>& position) {
  auto way =
      makeVec<Doubles, D>([&](int a) { return bond.neighbours(data.position[a]) - position[a]; });
  Doubles squaredLength = 1e-37;  // An empty lane may point at the particle itself.
  for (int a = 0; a < D; ++a) {
    squaredLength += way[a] * way[a];
  }
  const Doubles inverseLength = inverseSqrt(squaredLength);
  const Doubles restLength = bond.coefficient(bond.slot.restLength);
  const Doubles extension = squaredLength * inverseLength - restLength;
  if constexpr (Nonlinear) {
    auto law = data.law.at(select(restLength > 0.0, extension / restLength, Doubles(0.0)));
    return {way, inverseLength, law.strain * restLength, law.slope, law.stiffness};
  }
  return {way, inverseLength, extension, 1.0, 1.0};
}

template <class Visit>
PM_PORTABLE void forEachSlot(const StepData& data, int id, const Visit& visit) {
  const dem::BondView& bonds = data.bonds;
  const int group = id / groupSize;
  const int lane = Doubles::count == groupSize ? 0 : id % groupSize;
  const dem::SlotRange range = bonds.ranges[group];
  for (int slot = range.first; slot < range.end; ++slot) {
    visit(SlotLanes{bonds, bonds.slots[slot], id, lane});
  }
}

template <int D, bool Nonlinear>
PM_PORTABLE void findPressure(const StepData& data, int id) {
  auto position = loadVector<D>(data.position, id);
  Doubles swelling = 0.0;
  forEachSlot(data, id, [&](const SlotLanes& bond) {
    if (bond.slot.area != 0) {
      swelling +=
          bond.coefficient(bond.slot.area) * spanOf<Nonlinear>(bond, data, position).extension;
    }
  });
  (swelling * Doubles::load(data.dilationStiffness + id)).store(data.pressure + id);
}

struct SitePeaks {
  Doubles fastest = 0.0;
  Doubles speedSum = 0.0;
  Doubles stiffest = 1.0;
  Doubles lostPower = 0.0;
  Doubles squeeze = 0.0;

  PM_PORTABLE dem::Extremes extremes() const {
    return {fastest.largest() + 0 * speedSum.sum(), stiffest.largest(), lostPower.sum() / 2,
            squeeze.largest()};
  }
};

template <int D, bool WithPressure, bool Damped, bool Nonlinear>
PM_PORTABLE void advanceSites(const StepData& data, int id, SitePeaks& peaks) {
  auto position = loadVector<D>(data.position, id);
  auto velocity = loadVector<D>(data.velocity, id);
  auto force = makeVec<Doubles, D>([](int) { return Doubles(0.0); });
  auto drag = force;
  // The padding, and the sites of other ranks, have no inverse mass and stay put.
  const Doubles inverseMass = Doubles::load(data.inverseMass + id);
  forEachSlot(data, id, [&](const SlotLanes& bond) {
    Span<D> span = spanOf<Nonlinear>(bond, data, position);
    Doubles tension = bond.coefficient(bond.slot.stiffness) * span.extension;
    if constexpr (WithPressure) {
      tension += bond.coefficient(bond.slot.area) *
                 (Doubles::load(data.pressure + id) + bond.neighbours(data.pressure));
    }
    if constexpr (Nonlinear) {
      tension *= span.slope;
      const auto holds = bond.coefficient(bond.slot.stiffness) * inverseMass > 0.0;
      peaks.stiffest = select(holds, max(peaks.stiffest, span.stiffening), peaks.stiffest);
    }
    if constexpr (Damped) {
      const Doubles parting = sumOver<D>(
          [&](int a) { return (bond.neighbours(data.velocity[a]) - velocity[a]) * span.way[a]; });
      const Doubles resistance =
          bond.coefficient(bond.slot.dashpot) * parting * span.inverseLength * span.inverseLength;
      for (int a = 0; a < D; ++a) {
        drag[a] += resistance * span.way[a];
      }
    }
    if (__builtin_expect(static_cast<long>(data.findsSqueeze), 0) != 0) {
      peaks.squeeze =
          max(peaks.squeeze, bond.coefficient(bond.slot.restLength) * span.inverseLength);
    }
    Doubles overLength = tension * span.inverseLength;
    if constexpr (!WithPressure && !Nonlinear) {
      // The same, in a shorter chain.
      overLength = bond.coefficient(bond.slot.stiffness) *
                   (1.0 - bond.coefficient(bond.slot.restLength) * span.inverseLength);
    }
    for (int a = 0; a < D; ++a) {
      force[a] += overLength * span.way[a];
    }
  });

  const Doubles kick = select(inverseMass > 0.0, Doubles(data.kick), Doubles(0.0));
  for (int a = 0; a < D; ++a) {
    const Doubles before = select(inverseMass > 0.0, velocity[a], Doubles(0.0));
    if constexpr (Damped) {
      force[a] += drag[a];
    }
    velocity[a] = data.retained * before + kick * (force[a] * inverseMass + data.gravity[a]);
    if constexpr (Damped) {
      peaks.lostPower -= drag[a] * (before + velocity[a]);
    }
    velocity[a].store(data.nextVelocity[a] + id);
    (position[a] + data.drift * velocity[a]).store(data.nextPosition[a] + id);
  }
  peaks.fastest = max(peaks.fastest, dot(velocity, velocity));
  peaks.speedSum += dot(velocity, velocity);
}

}  // namespace pm::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
