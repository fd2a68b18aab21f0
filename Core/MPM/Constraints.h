#pragma once

#include "Core/MPM/Grid/FixedNodes.h"
#include "Core/MPM/Grid/Grid.h"
#include "Core/MPM/Grid/Tie.h"
#include "Core/MPM/Particles/ParticleStore.h"

namespace pm::mpm {

/// The model's supports and its loads on surfaces, as they act on the grid.
class Constraints {
 public:
  Constraints() = default;
  Constraints(const Model& model, const Selector& selector, const SeededPoints& seededPoints);

  /// The largest acceleration that a load gives to a particle on its own.
  double peakAcceleration() const { return peakAcceleration_; }

  const std::vector<std::vector<FixedNode>>& fixedNodes() const { return fixedNodes_; }
  const std::vector<std::vector<ParticleForce>>& forces() const { return forces_; }

  /// The ids of the particles that loads act on, and that supports follow.
  std::vector<int> watchedIds(const Model& model) const;

  /// By index: whether a particle is free and within two cells of a support or a loaded face.
  std::vector<bool> besideGrips(const Model& model, const Selector& selector,
                                const Particles& particles) const;

  /// Adds the loads' impulse over a step to the tiles.
  void push(const Model& model, const ParticleStore& store, double time, double step,
            Grid& grid) const;

  struct Step {
    const Model& model;
    const ParticleStore& store;
    double time;
    double size;
    Grid& grid;
    const std::vector<int>& groups;  ///< By block.
    bool beforeContact;  ///< If so, held nodes that another piece may push are made too heavy for
                         ///< it.
  };

  /// Sets the velocity of held nodes, and adds this rank's part of each support's impulse.
  /// `ties` may be null. Returns the largest velocity component that it set.
  double hold(const Step& step, std::vector<Vector3>& impulses, std::vector<Tie>* ties) const;

 private:
  Eigen::Array<bool, 3, 1> fixedAxesOf(const Support& support) const;
  Points displacementsOf(const std::vector<FixedNode>& fixedNodes,
                         const ParticleStore& store) const;

  Space space_{};
  Ranks ranks_;
  std::vector<std::vector<FixedNode>> fixedNodes_;  ///< By support.
  std::vector<std::vector<ParticleForce>> forces_;  ///< By load.
  double peakAcceleration_ = 0;
};

}  // namespace pm::mpm
