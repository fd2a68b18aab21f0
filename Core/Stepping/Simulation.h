#pragma once

#include <cstdint>

#include "Core/Bodies/Groundwater.h"
#include "Core/Bodies/MovingWall.h"
#include "Core/Parallel/GlobalIds.h"
#include "Core/Seeding/BodyOverlap.h"
#include "Core/State/Archive.h"
#include "Core/Stepping/Frame.h"
#include "Core/Stepping/KernelSet.h"
#include "Core/Stepping/LoadPacer.h"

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
  const KernelSet* kernels = &fastestKernelSet();
  /// For an equilibrium: the unbalanced forces that may remain, over the loads and reactions.
  double tolerance = 1e-8;
  /// For explicit steps: time is the load factor, and a LoadPacer keeps the motion slow.
  bool quasiStatic = false;
  /// For FEA and MPM: at time 0 the bodies already bear their weight.
  bool isSettled = false;

  /// Those that share an explicit dynamic run; any other takes one alone. All make the same calls
  /// of the simulation, within Ranks::together().
  Ranks ranks = {};

  /// Where explicit steps of one rank run; null for the CPU.
  const device::Backend* device = nullptr;
  /// If it is being read, the seeded model is taken from it; if written, it is put there. It is not
  /// used once the simulation is made.
  const Archive* seededModel = nullptr;
};

/// A model being stepped through time. Its frames depend only on the model, the settings and the
/// times passed to advanceTo.
class Simulation {
 public:
  virtual ~Simulation() = default;

  const Model& model() const { return model_; }
  const MovingWalls& walls() const { return walls_; }
  /// Null without a water table.
  const Groundwater* groundwater() const { return groundwater_ ? &*groundwater_ : nullptr; }
  const Ranks& ranks() const { return ranks_; }
  /// In a quasi-static run, the load factor.
  double time() const { return pacer_ ? pacer_->loadFactor() : clock_.time; }
  /// As it was given, where model() has the loads of the moment.
  const Model& givenModel() const { return pacer_ ? pacer_->givenModel() : model_; }

  /// The list grows as the run goes on, and holds each message once.
  const std::vector<std::string>& warnings() const { return warnings_; }
  /// A few sums over the particles as they were seeded, for areSameSeeding().
  const std::vector<double>& seeding() const { return seeding_; }
  void setThreads(int threads);

  /// Steps until exactly `end`. After each step it asks `keepGoing`, and returns false if any rank
  /// is told to stop; calling again with the same `end` carries on as if it had not stopped.
  /// Throws an Error if the run diverges, after which only restore() is of use.
  bool advanceTo(double end, const std::function<bool()>& keepGoing = {});

  /// The step that the run would take now.
  double longestStep() const { return typedStep_ > 0 ? typedStep_ : stepLimits().motion; }

  /// About the memory that a step takes, beyond what it holds before the first.
  virtual double workingBytes() const { return 0; }

  /// Writes the model as a CalculiX or Abaqus input deck. Throws unless it is a mesh.
  virtual void writeInputDeck(std::ostream& deck) const;

  /// These three are for the start, and for after an advanceTo that returned true.
  Frame frame();
  Checkpoint save();
  void restore(const Checkpoint& checkpoint);  ///< Throws a Misfit if it is another run's.

  /// As restore, from what any number of ranks saved. Each of their checkpoints must be among
  /// the `parts` of one rank, and the first rank must have some.
  void adopt(const std::vector<Checkpoint>& parts);

 protected:
  Simulation(Model model, const RunSettings& settings, Grains grains = Grains::AreContinuum);

  struct Step {
    double size;
    double arrival;
    bool endsFrame;
    bool isCounted = true;  ///< Not if a run that was restored may take it again.
  };

  struct StepLimits {
    double stiffness;  ///< Stable at rest.
    double motion;     ///< Also allows for the fastest particle, and for acceleration.
  };

  /// The next step from `now`, such that equal steps land on `end`.
  Step planStep(double now, double end) const;
  static Step firstOfEqualSteps(double now, double end, double count);
  [[noreturn]] void reportDivergence() const;
  void moveWalls(double time);
  MovingWalls& wallsToSteer() { return walls_; }

  virtual StepLimits stepLimits() const = 0;
  virtual Step step(double end) = 0;
  virtual Frame describe(std::vector<Vector3>& reactions) = 0;
  /// As Frame::facetArrays.
  virtual std::vector<Array> describeFacets() { return {}; }
  virtual void transferState(const Archive& archive) = 0;
  /// Between frames. Only explicit runs have velocities.
  virtual void scaleVelocities(double /*factor*/) {}

  /// Each solver calls it once, with the particles that this rank has seeded.
  void noteSeeding(const GlobalIds& globalIds, int count,
                   const std::function<ParticleFacts(int)>& factsOf);

  const KernelSet& kernels() const { return kernels_; }
  int threads() const { return threads_; }
  double typedStep() const { return typedStep_; }
  /// The time that the steps have taken.
  double elapsed() const { return clock_.time; }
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

    template <class Visit>
    void forColumns(Visit& visit) {
      visit("Time", time);
      visit("LastStep", lastStep);
      visit("Steps", steps);
    }
  };

  void addPorePressure(Frame& frame) const;
  void addNamedTotals(Frame& frame) const;
  void transferAll(const Archive& archive);
  bool stepTo(double end, const std::function<bool()>& keepGoing);
  void slowDown(double keptSpeed);
  bool dragTo(double end, const std::function<bool()>& keepGoing);
  bool loadTo(double loadFactor, const std::function<bool()>& keepGoing);
  LoadPacer::Measures measure();

  Model model_;
  MovingWalls walls_;
  std::optional<Groundwater> groundwater_;
  Ranks ranks_;
  const KernelSet& kernels_;
  double typedStep_;
  int threads_;
  Clock clock_;
  std::optional<LoadPacer> pacer_;
  std::optional<double> intervalEnd_;  ///< Of the pacer's, while it is being stepped through.
  Checkpoint beforeInterval_;
  struct {
    std::vector<int> ids;  ///< As in a Frame.
    Eigen::MatrixXd values;
    bool areCurrent = false;
  } lastDisplacements_;
  std::vector<double> seeding_;
  /// Tells whether a checkpoint's layout is that of this rank.
  std::uint64_t layoutKey_ = 0;
  std::vector<std::string> warnings_;
};

/// Whether two runs have the same particles, to within the rounding of another build or number of
/// ranks.
bool areSameSeeding(const std::vector<double>& sums, const std::vector<double>& others);

}  // namespace pm
