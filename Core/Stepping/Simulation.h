#pragma once

#include <cstdint>

#include "Core/Seeding/BodyOverlap.h"
#include "Core/State/Checkpoint.h"
#include "Core/Stepping/Frame.h"
#include "Core/Stepping/KernelSet.h"

namespace pm {

namespace device {
struct Backend;
}  // namespace device

struct RunSettings {
  /// The longest step. 0 picks a stable one; a typed step that is too long makes the run diverge.
  double timeStep = 0;
  /// 0 uses all. Results do not depend on it.
  int threads = 0;
  /// The bytes that each rank may take. A resolution that needs more is refused.
  double memory = 8e9;
  /// By default the fastest that this CPU runs. Sets differ in rounding only.
  const KernelSet* kernels = &supportedKernelSets().front();
  /// For an equilibrium: the unbalanced forces that may remain, over the loads and reactions.
  double tolerance = 1e-8;

  /// Those that share an explicit dynamic run; any other takes one alone. All make the same calls
  /// of the simulation, within Ranks::together().
  Ranks ranks = {};

  /// Where explicit steps of one rank run; null for the CPU.
  const device::Backend* device = nullptr;
};

/// A model being stepped through time. Its frames depend only on the model, the settings and the
/// times passed to advanceTo.
class Simulation {
 public:
  virtual ~Simulation() = default;

  const Model& model() const { return model_; }
  const Ranks& ranks() const { return ranks_; }
  double time() const { return clock_.time; }

  /// The list grows as the run goes on, and holds each message once.
  const std::vector<std::string>& warnings() const { return warnings_; }
  void setThreads(int threads);

  /// Steps until exactly `end`. After each step it asks `keepGoing`, and returns false if any rank
  /// is told to stop; calling again with the same `end` carries on as if it had not stopped.
  /// Throws an Error if the run diverges, after which only restore() is of use.
  bool advanceTo(double end, const std::function<bool()>& keepGoing = {});

  /// The step that the run would take now.
  double longestStep() const { return typedStep_ > 0 ? typedStep_ : stepLimits().motion; }

  /// About the memory that a step takes, beyond what it holds before the first.
  virtual double workingBytes() const { return 0; }

  /// These three are for the start, and for after an advanceTo that returned true.
  Frame frame();
  Checkpoint save();
  void restore(const Checkpoint& checkpoint);  ///< Throws a Misfit if it is another run's.

  /// As restore, from what another number of ranks saved. Each of their checkpoints must be among
  /// the `parts` of one rank, and the first rank must have some.
  void adopt(const std::vector<Checkpoint>& parts);

 protected:
  Simulation(Model model, const RunSettings& settings, Grains grains = Grains::AreContinuum);

  struct Step {
    double size;
    double arrival;
    bool endsFrame;
  };

  struct StepLimits {
    double stiffness;  ///< Stable at rest.
    double motion;     ///< Also allows for the fastest particle, and for acceleration.
  };

  /// The next step from `now`, such that equal steps land on `end`.
  Step planStep(double now, double end) const;
  [[noreturn]] void reportDivergence() const;

  virtual StepLimits stepLimits() const = 0;
  virtual Step step(double end) = 0;
  virtual Frame describe(std::vector<Vector3>& reactions) = 0;
  virtual void transferState(Archive& archive) = 0;
  virtual void adoptState(std::vector<Archive>& parts) { transferState(parts.at(0)); }

  const KernelSet& kernels() const { return kernels_; }
  int threads() const { return threads_; }
  double typedStep() const { return typedStep_; }
  double lastStep() const { return clock_.lastStep; }
  std::int64_t stepsTaken() const { return clock_.steps; }
  void warn(std::string message);

  /// The largest acceleration that gravity and loads on mass can give.
  double fieldAcceleration() const;

  void noteSupportDisplacements(Frame& frame) const;

 private:
  struct Clock {
    double time = 0;
    double lastStep = 0;
    std::int64_t steps = 0;
  };

  Model model_;
  Ranks ranks_;
  const KernelSet& kernels_;
  double typedStep_;
  int threads_;
  Clock clock_;
  std::vector<std::string> warnings_;
};

}  // namespace pm
