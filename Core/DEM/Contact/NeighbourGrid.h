#pragma once

#include <deque>

#include "Core/DEM/Contact/Spheres.h"

namespace pm::dem {

/// Puts slots in Morton order of cells of this size.
void sortByPlace(std::vector<int>& slots, const Spheres& spheres, double cellSize, int threads);

/// Finds the spheres near a sphere. Each doubling of size has a grid of its own, so that small
/// spheres are not searched in the cells of large ones. Cells are hashed: empty space is free.
class NeighbourGrid {
 public:
  /// Two spheres are near if they are closer than their two reaches and the skin.
  NeighbourGrid(const ContactKernels& kernels, const Spheres& spheres,
                const std::vector<double>& reaches, double skin, int threads = 1);

  /// Fills `near` with those near `slot`, in rising order, less the slots from `skipped` to `slot`.
  void find(int slot, int skipped, std::vector<int>& near) const;
  /// The same in no special order, and with a few that are just too far. It returns their number,
  /// and leaves `near` longer than that.
  int findCandidates(int slot, int skipped, std::vector<int>& near) const;

 private:
  struct Level {
    GridLevel view{};
    std::vector<int> starts;
    std::vector<std::int32_t> coordinates[3];
    std::vector<float> reaches;
    std::vector<std::int32_t> rows;
    std::vector<int> slots;
  };

  void fill(Level& level, const std::vector<int>& slots, int threads) const;

  const ContactKernels& kernels_;
  const Spheres& spheres_;
  const std::vector<double>& reaches_;
  double skin_;
  std::deque<Level> levels_;
};

}  // namespace pm::dem
