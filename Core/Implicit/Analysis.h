#pragma once

#include "Core/Implicit/Problem.h"
#include "Core/Implicit/Simulations.h"

namespace pm::statics {

/// What is done with a Problem, one iteration at a time, so that it can be stopped.
class Analysis {
 public:
  virtual ~Analysis() = default;

  struct Clock {
    double time;
    double lastStep;
    int threads;
  };
  struct Progress {
    double time;            ///< That it has settled at.
    bool isCounted = true;  ///< Among History's Steps.
  };

  virtual Progress iterate(const Clock& clock, double end) = 0;
  virtual Frame describe(const Clock& clock) = 0;
  /// Its own, beside the Problem's.
  virtual void transferState(const Archive& /*archive*/) {}

  std::shared_ptr<Cholesky> factors;  ///< Null if it uses multigrid.
  std::vector<std::string> warnings;
};

// Each refers to the problem.

/// Of an elastic structure that touches nothing: each state is found whatever came before.
template <int D>
std::unique_ptr<Analysis> elasticEquilibrium(Problem<D>& problem);
/// With yield or contact: in increments that cut themselves back.
template <int D>
std::unique_ptr<Analysis> loadPath(Problem<D>& problem);
/// Its one frame is at time 1. `expected` is a factor of safety near the answer, or 0.
template <int D>
std::unique_ptr<Analysis> strengthReduction(Problem<D>& problem, double expected);
/// A `typedStep` of 0 is automatic.
template <int D>
std::unique_ptr<Analysis> implicitMotion(Problem<D>& problem, double typedStep);
template <int D>
std::unique_ptr<Analysis> eigenmodes(Problem<D>& problem, ModeKind kind, int count, int threads);

}  // namespace pm::statics
