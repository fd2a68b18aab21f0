#pragma once

#include "Core/Bodies/MovingWall.h"
#include "Core/Implicit/Newton.h"

namespace pm::statics {

/// The size of each load, and of gravity.
struct Loading {
  std::vector<double> factors;
  double gravity = 0;
};

/// A structure with its supports and loads, and its last settled state.
template <int D>
struct Problem {
  /// It refers to the model.
  Problem(const Model& checked, std::unique_ptr<Structure> built, int threads);

  std::vector<Vector3> firstWallForces() const;

  /// In an equilibrium.
  Loading loadingAt(double loadFactor) const;
  Eigen::VectorXd loadsAt(const Loading& loading, const Eigen::VectorXd& moved) const;
  /// Both refer to `loading` and to this.
  typename Newton<D>::Loads loadsOf(const Loading& loading) const;
  /// The displacements of the held axes.
  Eigen::VectorXd goalAt(double time) const;

  /// Takes on the state that a search has settled in.
  void settle(const Newton<D>& search, const Loading& loading);

  /// What is wrong with a part that the supports leave free, and the mend.
  std::string faultOf(const typename Assembly<D>::LoosePart& part) const;
  void requireSupport() const;
  /// The same, unless contact may hold them.
  void requireSupportOrContact() const;

  /// Analysed for the tangent. Null if they would not fit in memory, or take more operations.
  std::shared_ptr<Cholesky> factorsWithin(double operations) const;

  Frame describe(const Loading& loading, int threads) const;
  std::vector<Vector3> reactionsBySupport() const;

  /// A vector with D rows for each joint.
  void transferJoints(const Archive& archive, const char* name, Eigen::VectorXd& vector) const;
  void transferState(const Archive& archive);

  const Model& model;
  std::unique_ptr<Structure> structure;
  Assembly<D> assembly;
  FollowerLoads followers;
  /// Moves the run's walls to a time.
  std::function<std::vector<Eigen::Isometry3d>(double)> moveWalls;
  double tolerance = 0;
  double memory = HUGE_VAL;

  Eigen::VectorXd displacements;
  Eigen::VectorXd lastChange;
  Eigen::VectorXd reactions;
  double residual = 0;
  double forceScale = 0;
};

}  // namespace pm::statics
