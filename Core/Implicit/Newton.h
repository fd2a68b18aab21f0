#pragma once

#include "Core/Implicit/Stiffness.h"

namespace pm::statics {

/// How a search goes about it.
struct Method {
  std::shared_ptr<Cholesky> factors = nullptr;  ///< Null for multigrid.
  /// For forces with kinks, as of yield and contact: it shortens a step until the unbalanced forces
  /// do little work along it, and needs no energy. Factors then serve several tangents.
  bool searchesLine = false;
  int mostIterations = 300;
  bool leavesSaddles = true;
  double leastShift = 0;  ///< Of the diagonal, for a body that only contact holds.
  double longestMove = HUGE_VAL;
};

/// The search for one stable equilibrium, as a minimum of the potential energy.
///
/// A step that turns a slender body also stretches it, and raises the energy until the next step
/// mends that. So a few steps may go uphill before the search falls back and takes a shorter one.
/// Where the tangent is not positive definite its diagonal is raised, which leads off a saddle.
template <int D>
class Newton {
 public:
  using State = typename Assembly<D>::State;

  /// `goal` holds the displacements of the held axes. The residual is measured against the largest
  /// of the loads, the reactions and `forceScale`. A `known` tangent vouches that the state is
  /// stable, and serves for as long as the search closes in fast.
  Newton(Assembly<D>& assembly, bool isLinear, State start, Eigen::VectorXd goal, double tolerance,
         double forceScale, std::shared_ptr<Stiffness<D>> known = nullptr, Method method = {});

  enum class Outcome { Going, Settled, Lost };

  struct Loads {
    std::function<Eigen::VectorXd(const Eigen::VectorXd&)> forcesAt;
    std::function<FollowerLoads::Stiffness(const Eigen::VectorXd&)> stiffnessAt;
  };
  Outcome iterate(const Loads& applied, int threads);

  /// A term of the assembly has changed, and takes these forces more in the present state.
  void addForces(const Eigen::VectorXd& change) { current_.forces += change; }
  void setTolerance(double tolerance) { tolerance_ = tolerance; }
  int iterations() const { return iterations_; }

  const State& state() const { return current_; }
  /// The tangent that it last used, if that was positive definite.
  std::shared_ptr<Stiffness<D>> stableTangent() const { return shift_ == 0 ? stiffness_ : nullptr; }
  double residual() const { return residual_; }
  double forceScale() const { return forceScale_; }

 private:
  std::optional<Eigen::VectorXd> solve(const Eigen::VectorXd& forces, double reduction,
                                       double target);
  void move(const Eigen::VectorXd& direction, const Eigen::VectorXd& loads, bool movesSupports,
            int threads);
  void searchLine(const Eigen::VectorXd& direction, const Eigen::VectorXd& loads,
                  bool movesSupports, int threads);
  bool keepsTangent(double unbalanced) const;
  bool leaveSaddle(int threads);
  double rounding() const;

  Assembly<D>& assembly_;
  Method method_;
  bool isLinear_;
  Eigen::VectorXd goal_;
  double tolerance_;
  double forceScale_;

  State current_;
  State lowest_;
  std::shared_ptr<Stiffness<D>> stiffness_;
  Eigen::VectorXd tangentPlace_;  ///< The displacements at which it was found; empty if known.
  double lastUnbalanced_ = HUGE_VAL;
  double residual_ = 0;
  double reach_;
  double firstUphillReach_ = 0;
  double shift_ = 0;
  double lastShift_ = 1e-8;
  int uphillSteps_ = 0;
  int saddles_ = 0;
  int iterations_ = 0;
};

}  // namespace pm::statics
