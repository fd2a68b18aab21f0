#pragma once

#include "Core/MPM/Grid/ImplicitStep.h"
#include "Core/MPM/Transfer/Transfers.h"

namespace pm::mpm {

/// The grid's side of a step: from the tiles' momenta to the velocities that the particles gather.
class GridStep {
 public:
  /// It refers to all but the flag.
  GridStep(const Model& model, bool isImplicit, const KernelTable& kernels, Scene& scene,
           Grid& grid, WallBins& walls, Transfers& transfers);

  /// To be called after each sort.
  void learnFields();

  struct Outcome {
    double fastest;  ///< The largest velocity component of any node.
    bool isSolved;
  };

  /// Sets this rank's part of each support's reaction over the step.
  Outcome take(double time, double step, int threads, std::vector<Vector3>& reactions);

  /// The same for blocks that a device has added up. `particles` need only have the rigid ones, and
  /// those that supports follow.
  Outcome takeFromSums(const ParticleStore& particles, double time, double step, int threads,
                       std::vector<Vector3>& reactions) {
    return settle(particles, false, time, step, threads, reactions);
  }

 private:
  Outcome settle(const ParticleStore& particles, bool addsUp, double time, double step, int threads,
                 std::vector<Vector3>& reactions);
  void addUp(Grid::Place place, double step);
  void noteFill(Grid::Place place);
  void stopAtWalls(int place, double step);
  float fastestIn(int place);
  std::vector<Tie>* tiesOf(std::size_t list) { return isImplicit_ ? &ties_[list] : nullptr; }

  const Model& model_;
  bool isImplicit_;
  const KernelTable& kernels_;
  Scene& scene_;
  Grid& grid_;
  WallBins& walls_;
  Transfers& transfers_;
  ImplicitStep implicit_;

  std::vector<Surface> surfaces_;  ///< These two by block.
  std::vector<int> groups_;
  std::vector<std::vector<NodeContact>> rigidContacts_;  ///< These by place.
  std::vector<std::optional<JoinedNodes>> joinedNodes_;
  GridContact::Everywhere gridContacts_;
  std::vector<std::vector<Tie>> ties_;
  Eigen::VectorXf speeds_;
  bool hasContact_ = false;
};

}  // namespace pm::mpm
