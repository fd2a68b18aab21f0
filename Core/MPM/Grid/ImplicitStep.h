#pragma once

#include "Core/MPM/Grid/Grid.h"
#include "Core/MPM/Grid/Tie.h"

namespace pm::mpm {

/// The semi-implicit update of Stomakhin et al. (2013): (M + K)·v = M·v*, where v* is the explicit
/// velocity after collisions, and K·v the impulse of the stress that most of a step at v adds. It
/// is solved by conjugate gradients, with no matrix; each iterate has the momentum of v*.
class ImplicitStep {
 public:
  /// Sets the Motion tiles to K times some blocks.
  using Stiffness = std::function<void(const float* blocks)>;

  /// Corrects the grid's velocities. `ties` has a list for each place, and last one for the rest.
  /// Returns false if it has not converged.
  bool solve(Grid& grid, const KernelTable& kernels, const Stiffness& stiffness,
             const std::vector<std::vector<Tie>>& ties, int threads);

 private:
  // A column for each node.
  Eigen::Array4Xf inverseMasses_;
  Eigen::Array4Xf residual_;
  Eigen::Array4Xf response_;  ///< The change in velocity that the residual would make.
  Eigen::Array4Xf direction_;
  Eigen::Array4Xf product_;
};

}  // namespace pm::mpm
