#pragma once

#include "Core/MPM/Grid/GridStep.h"
#include "Core/MPM/PointDevice.h"
#include "Core/Stepping/Subsystem.h"

namespace pm::mpm {

/// The places of a device's grid at which the host takes the grid's step: those where fields meet,
/// those of rigid bodies, and then those that supports hold. So contact is the CPU's own code.
class HostedPlaces {
 public:
  /// In cells. The places cover what supports hold for this far.
  static constexpr double mostTravel = 1;

  /// It refers to its arguments, and takes over the grid and the walls' bins.
  HostedPlaces(const Model& model, const Scene& scene, Grid& grid, WallBins& walls,
               GridStep& gridStep, device::PointDevice& device);

  /// After the device has sorted its particles.
  void choose(double time, Layers layers, int threads);

  /// After the device has added up its grid. As GridStep::take.
  GridStep::Outcome take(const Stride& stride, std::vector<Vector3>& reactions);

 private:
  void copyParticles(const device::PointIndex& index, int threads);
  void fetchPlaces();
  std::vector<BlockKey> wantedKeys(const std::vector<Site>& blocks, double time) const;

  const Model& model_;
  const Scene& scene_;
  Grid& grid_;
  WallBins& walls_;
  GridStep& gridStep_;
  device::PointDevice& device_;
  ParticleStore particles_;  ///< The rigid ones and those that supports follow. Only their places.
  std::vector<int> followed_;  ///< Among the watched.
};

}  // namespace pm::mpm
