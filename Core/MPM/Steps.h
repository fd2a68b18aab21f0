#pragma once

#include <memory>
#include <optional>

#include "Core/MPM/Grid/GridStep.h"
#include "Core/MPM/StepRule.h"
#include "Core/Stepping/Backend.h"
#include "Core/Stepping/Burst.h"
#include "Core/Stepping/Subsystem.h"

namespace pm::mpm {

/// The part of each phase that goes through all particles or nodes, on the CPU or on a device.
class Steps {
 public:
  virtual ~Steps() = default;

  /// Gives each particle its tile, and lays out the grid and the walls for them.
  /// Returns how many cells a node may carry them before the next sort.
  virtual double sort(double now, int threads) = 0;
  /// As Transfers::run.
  virtual Extremes transfer(std::optional<double> gatherStep, std::optional<double> scatterStep,
                            double now, int threads) = 0;
  /// As GridStep::take. Its walls then follow the run's.
  virtual GridStep::Outcome updateGrid(const Stride& stride, std::vector<Vector3>& reactions) = 0;
  /// Adds what the walls have taken. It comes once between two sorts.
  virtual void collectImpulses(std::vector<Vector3>& impulses) = 0;

  /// Whether the next steps can be a burst.
  virtual bool canRunAhead() const { return false; }
  /// As Integrator::runAhead's `add` and `take`.
  virtual void addToBurst(const Stride& /*stride*/, const PlannedStep& /*next*/) {}
  virtual int takeBurst(const BurstBounds& /*bounds*/) { return 0; }
  /// Whether a burst has made the next transfer already.
  virtual bool isAhead() const { return false; }

  /// Brings the Scene up to date, at the end of a frame.
  virtual void fetch(int /*threads*/) {}
  /// The Scene has been given another state.
  virtual void discard() {}
};

/// In cells: between two sorts, in a piece that lies on both sides of a wall.
constexpr double mostTravelBesideWall(Layout layout) { return 0.5 * layout.margin(); }

/// Both refer to their arguments.
std::unique_ptr<Steps> cpuSteps(Layout layout, Transfers& transfers, GridStep& gridStep,
                                WallBins& walls);
/// Throws for a model that the device cannot run. It keeps no reference to the settings.
std::unique_ptr<Steps> deviceSteps(const Model& model, const Settings& settings, Scene& scene,
                                   Grid& grid, WallBins& walls, GridStep& gridStep);

}  // namespace pm::mpm
