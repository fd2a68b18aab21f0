#pragma once

#include "Core/MPM/Grid.h"
#include "Core/MPM/ParticleStore.h"
#include "Core/Seeding/Particles.h"
#include "Core/Seeding/Selector.h"

namespace pm::mpm {

/// The model's supports and its loads on surfaces, as they act on the grid.
class Constraints {
 public:
  Constraints() = default;
  Constraints(const Model& model, const Selector& selector, const Particles& particles,
              const Space& space);

  /// The largest acceleration that a load gives to a particle on its own.
  double peakAcceleration() const { return peakAcceleration_; }

  /// Adds the loads' impulse over a step to the tiles.
  void push(const Model& model, const Space& space, const ParticleStore& store, double time,
            double step, Grid& grid) const;

  /// Sets the velocity of held nodes, and each support's reaction over this step.
  /// Returns the largest velocity component that it set.
  double hold(const Model& model, const Space& space, const ParticleStore& store, double time,
              double step, Grid& grid, std::vector<Vector3>& reactions) const;

 private:
  /// A held node. It follows the support on fixed axes, and a particle beside it on free ones.
  struct Pin {
    Vector3 node;
    int particle;
    Vector3 particleStart;
  };

  static std::vector<Pin> pinsOf(const Selection& selection, const Particles& particles,
                                 const Space& space);

  std::vector<std::vector<Pin>> pins_;              ///< By support.
  std::vector<std::vector<ParticleForce>> forces_;  ///< By load.
  double peakAcceleration_ = 0;
};

}  // namespace pm::mpm
