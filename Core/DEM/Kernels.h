#pragma once

#include <cstdint>

#include "Core/DEM/BondLaw.h"

// What the vectorised DEM loops see: plain data, the same for every instruction set.
namespace pm::dem {

/// Particles are stepped in groups of this many consecutive ids.
constexpr int groupSize = 8;

/// One bond for each particle of a group. A particle that has none here has zero coefficients.
struct BondSlot {
  /// The neighbours are firstNeighbour, firstNeighbour + 1, … as in any lattice stored by rows;
  /// but if `neighbourList` is not negative, they stand there in BondView::neighbourLists.
  std::int32_t firstNeighbour;
  std::int32_t neighbourList;

  /// Offsets of `groupSize` values in BondView::coefficients, shared by the slots that agree.
  std::uint32_t stiffness;
  std::uint32_t restLength;
  std::uint32_t area;
  std::uint32_t dashpot;
};

struct BondView {
  const int* firstSlots;  ///< Of each group, and one past the last.
  const BondSlot* slots;
  const double* coefficients;
  const std::int64_t* neighbourLists;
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
};

using PressureKernel = void (*)(const StepData&, int firstGroup, int endGroup);

/// The largest values among particles and bonds, and what their dashpots took.
struct Extremes {
  double squaredSpeed;  ///< NaN if there is a speed that is not finite.
  double stiffening;    ///< A bond's stiffness over its linear one; at least 1.
  double lostPower = 0;
};

using StepKernel = Extremes (*)(const StepData&, int firstGroup, int endGroup);

/// Writes to `pressure` a value above 0 for each particle that has a bond stretched past `share` of
/// its limit of strain, and returns whether there is one.
using OverloadKernel = bool (*)(const StepData&, const double* limits, double share, int firstGroup,
                                int endGroup);

struct Kernels {
  PressureKernel pressure[2][2];  ///< By dimension − 2, and whether the law is nonlinear.
  StepKernel step[2][2][2];       ///< For linear bonds: by dimension − 2, with pressure, damped.
  StepKernel nonlinearStep[2];    ///< With pressure, and damped.
  OverloadKernel overload[2];
};

}  // namespace pm::dem
