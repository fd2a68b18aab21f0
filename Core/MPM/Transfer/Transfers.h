#pragma once

#include <optional>

#include "Core/MPM/Grid/GhostTiles.h"
#include "Core/MPM/Scene.h"

namespace pm::mpm {

FieldLoad fieldIn(const Space& space, BlockKey tile, const Load& load, double now);

/// Whether a body's yielding particles even out their mean stress. A plate thins, and cannot lock.
bool sharesMeanStress(const Model& model, const Scene& scene, int body);

/// Whether a piece has material whose own strength limits a wall's grip.
bool shearsAtWalls(const Scene& scene, int group);

/// The particles' side of a step: keeps them sorted onto the grid, and runs the kernels over them.
class Transfers {
 public:
  /// It refers to all but the settings.
  Transfers(const Model& model, const Settings& settings, const KernelTable& kernels, Scene& scene,
            Grid& grid, WallBins& walls, const Groundwater* groundwater);

  /// Gives each particle its tile and field, and lays out the grid and the walls for them.
  void sort(int threads);

  /// Whether a piece has two fields, because it lies on both sides of a wall.
  bool hasTwoSides() const { return hasTwoSides_; }

  /// Gathers over one step and scatters for the next, which starts at `now`; either may be left
  /// out.
  Extremes run(std::optional<double> gatherStep, std::optional<double> scatterStep, double now,
               int threads);

  /// Fetches what other ranks have scattered to the blocks that this one needs.
  void fetchGhostTiles() { ghosts_.refresh(grid_); }

  /// See ImplicitStep::Stiffness.
  void stiffen(const float* blocks, int threads);

 private:
  void cover(int threads);
  void findBuoyancies(int threads);
  RunTask taskFor(const Run& run);
  float* openMotion(int tile);
  Extremes runTile(int tile, std::optional<double> gatherStep, std::optional<double> scatterStep,
                   double now);

  const Model& model_;
  Settings settings_;
  const KernelTable& kernels_;
  Scene& scene_;
  Grid& grid_;
  WallBins& walls_;
  const Groundwater* groundwater_;
  std::vector<Buoyancy> buoyancies_;  // By tile.
  GhostTiles ghosts_;
  bool hasTwoSides_ = false;
};

}  // namespace pm::mpm
