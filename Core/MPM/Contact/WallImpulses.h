#pragma once

#include "Core/MPM/Grid/Grid.h"
#include "Core/MPM/Particles/ParticleStore.h"
#include "Core/Stepping/WallTractions.h"

namespace pm::mpm {

/// Finds where on the walls their impulses act.
///
/// A facet knows only its impulse in all. It may span a block, or be so small that it has a row of
/// nodes and the next has none. So that impulse is put back under the nodes that face it, in
/// proportion to what each has lost in some of the steps.
class WallImpulses {
 public:
  /// In cells, that of the walls' tractions. Being whole, it takes in the nodes without a beat.
  static constexpr double spacing = 2;
  static constexpr int stepsBetweenSamples = 4;

  /// It refers to its arguments.
  WallImpulses(const KernelTable& kernels, const Space& space, Grid& grid, WallBins& walls)
      : kernels_(kernels), space_(space), grid_(grid), walls_(walls) {}

  /// After each sort.
  void reset();
  /// A sample of a step is these two: while the tiles hold what was scattered, and once the blocks
  /// have their new velocities. `fall` is what gravity adds to those.
  void noteFreeMotion(const Vector3& fall, int threads);
  void noteLosses(int threads);

  /// Adds what the facets have taken since the last sort, and leaves it on them too.
  void addTo(WallTractions& tractions, const ParticleStore& store, int threads);

 private:
  using Nodes = Eigen::Array<float, 4, Layout{3}.blockNodes()>;
  struct alignas(64) Samples {
    Nodes free;
    Nodes lost;   ///< Momentum.
    Nodes touch;  ///< The sum of that layer.
    int block;
  };

  const KernelTable& kernels_;
  const Space& space_;
  Grid& grid_;
  WallBins& walls_;
  std::vector<Samples> samples_;  ///< Of the blocks beside walls, in their order.
};

}  // namespace pm::mpm
