#pragma once

#include <optional>
#include "Core/MPM/Grid/Grid.h"
#include "Core/MPM/Particles/ParticleStore.h"

namespace pm::mpm {

/// Where a piece lies on both sides of a wall, the particles on one side need a field of their own,
/// or they would push and drag the others through the grid. Returns the field for each slot, or
/// nothing if all on all ranks have the right one. `tasks` gives a task for a run, with its walls.
std::optional<std::vector<int>> fieldsBesideWalls(const ParticleStore& store, const Grid& grid,
                                                  const Halo& ghosts, const KernelTable& kernels,
                                                  int threads,
                                                  const std::function<RunTask(const Run&)>& tasks);

}  // namespace pm::mpm
