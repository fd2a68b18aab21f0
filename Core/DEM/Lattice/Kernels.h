#pragma once

#include <cstdint>

#include "Core/DEM/Lattice/BondLaw.h"

// What the vectorised DEM loops see: plain data, the same for every instruction set.
namespace pm::dem {

/// Particles are stepped in groups of this many consecutive ids.
constexpr int groupSize = 8;

/// One bond for each particle of a group. A particle that has none here has zero coefficients.
struct BondSlot {
  /// Each neighbour's id is the particle's plus `offset`, as in any lattice stored by rows; but if
  /// `neighbourList` is not negative, they stand there in BondView::neighbourLists.
  std::int32_t offset;
  std::int32_t neighbourList;

  /// Offsets of `groupSize` values in BondView::coefficients, shared by the slots that agree.
  std::uint32_t stiffness;
  std::uint32_t restLength;
  std::uint32_t area;
  std::uint32_t dashpot;
};

struct SlotRange {
  int first;
  int end;
};

struct BondView {
  const SlotRange* ranges;  ///< By group.
  const BondSlot* slots;
  const double* coefficients;
  const std::int64_t* neighbourLists;

  /// That of the bond between two particles, as the first sees it; −1 if there is none.
  PM_PORTABLE int slotOf(int from, int to) const {
    const int lane = from % groupSize;
    for (int i = ranges[from / groupSize].first; i < ranges[from / groupSize].end; ++i) {
      const BondSlot& slot = slots[i];
      const std::int64_t neighbour =
          slot.neighbourList < 0 ? from + slot.offset : neighbourLists[slot.neighbourList + lane];
      if (neighbour == to && coefficients[slot.restLength + lane] != 0) {
        return i;
      }
    }
    return -1;
  }
};

/// Arrays are indexed by id, and readable for a group beyond each end.
struct StepData {
  BondView bonds;
  BondCurve law;
  const double* inverseMass;
  const double* dilationStiffness;
  double* pressure;
  const double* position[3];
  const double* velocity[3];
  double* nextPosition[3];
  double* nextVelocity[3];
  double gravity[3];
  double retained;  ///< The share of its velocity that global damping leaves to a particle.
  double kick;      ///< The time from the last half step to the next, less what that damping takes.
  double drift;     ///< The step.
  bool findsSqueeze = true;  ///< It costs a tenth of a step.
};

using PressureKernel = void (*)(const StepData&, int firstGroup, int endGroup);

/// The largest values among particles and bonds, and what their dashpots took.
struct Extremes {
  double squaredSpeed;  ///< NaN if there is a speed that is not finite.
  double stiffening;    ///< A bond's stiffness over its linear one; at least 1.
  double lostPower = 0;
  double squeeze = 0;  ///< A bond's rest length over its length.
};

using StepKernel = Extremes (*)(const StepData&, int firstGroup, int endGroup);

struct Kernels {
  PressureKernel pressure[2][2];  ///< By dimension − 2, and whether the law is nonlinear.
  StepKernel step[2][2][2];       ///< For linear bonds: by dimension − 2, with pressure, damped.
  StepKernel nonlinearStep[2];    ///< With pressure, and damped.
};

}  // namespace pm::dem
