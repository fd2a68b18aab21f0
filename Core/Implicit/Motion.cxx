// Motion by Alexander's (1977) two-stage Runge-Kutta method. It is of second order and L-stable:
// what vibrates too fast for the step dies out, so that stiff contact cannot make energy.
#include <iomanip>
#include <utility>

#include "Core/Implicit/Analysis.h"
#include "Core/Implicit/Increment.h"
#include "Core/Implicit/Knots.h"
#include "Core/Model/Error.h"

namespace pm::statics {
namespace {

// Each stage is a backward Euler step of this share of the whole.
constexpr double stageShare = 1 - M_SQRT1_2;

// The change of acceleration in a step, times the step, over the speed that holds the run's highest
// energy. A single mode then takes about 40 steps a period.
constexpr double motionTolerance = 0.02;

constexpr int mostHalvings = 24;

template <int D>
struct Inertia final : Term<D> {
  Eigen::VectorXd forcesAt(const Eigen::VectorXd& displacements, int threads) const override {
    return timesMasses(masses, displacements - coasting, threads) / (stage * stage);
  }

  BlockMatrix<D, D> tangentAt(const Eigen::VectorXd& /*displacements*/,
                              int /*threads*/) const override {
    BlockMatrix<D, D> tangent{masses.columnCount, masses.starts, masses.columns, {}};
    tangent.blocks.reserve(masses.blocks.size());
    for (const auto& mass : masses.blocks) {
      tangent.blocks.emplace_back(mass(0) / (stage * stage) * BlockMatrix<D, D>::Block::Identity());
    }
    return tangent;
  }

  BlockMatrix<1, 1> masses;
  Eigen::VectorXd coasting;  // Where the stage would end without any force.
  double stage = 0;
};

template <int D>
class Motion final : public Analysis {
 public:
  Motion(Problem<D>& problem, double typedStep)
      : problem_(problem),
        model_(problem.model),
        typedStep_(typedStep),
        increment_(problem, true),
        knots_(knotsOf(model_)),
        velocities_(0 * problem.displacements) {
    inertia_.masses = problem.assembly.masses();
    problem.assembly.add(inertia_);
    factors = increment_.factors();
    const Points given = problem.structure->initialVelocities();
    for (int node = 0; node < static_cast<int>(given.size()); ++node) {
      velocities_.segment<D>(problem.assembly.rowOf(node)) = given[node].head<D>();
    }
    velocities_.array() *= problem.assembly.free().array();
  }

 private:
  using Outcome = typename Increment<D>::Outcome;

  // A frame in equal steps, which are halved and doubled so that tangents serve again.
  struct Span {
    double start;
    double end;
    std::int64_t count;
    std::int64_t done = 0;

    double step() const { return (end - start) / static_cast<double>(count); }
    double timeAt(double share) const {
      const double steps = static_cast<double>(done) + share;
      return steps < static_cast<double>(count) ? start + steps * step() : end;
    }
  };

  struct Stage {
    Eigen::VectorXd velocities;
    Eigen::VectorXd accelerations;
    std::vector<Vector3> wallForces;
  };

  Loading loadingAt(double time) const {
    Loading loading{{}, 1};
    for (const Load& load : model_.loads) {
      loading.factors.push_back(load.schedule.factor(time));
    }
    return loading;
  }

  void beginFrame(double start, double end) {
    const double steps = typedStep_ > 0 ? std::ceil((end - start) / typedStep_ - 1e-6) : 1;
    if (steps > 1e8) {
      throw Error("One frame would take ", steps, " steps. Raise TimeStep, or set it to 0.");
    }
    span_ = Span{start, end, static_cast<std::int64_t>(std::max(steps, 1.0)) << halvings_};
    wallForces_.assign(model_.walls.size(), Vector3::Zero());
    increment_.forgetTangent();
  }

  bool halve() {
    if (halvings_ == mostHalvings) {
      return false;
    }
    ++halvings_;
    span_->count *= 2;
    span_->done *= 2;
    return true;
  }

  // A pulse of load must not fall between the stages.
  bool skipsKnots() const {
    const auto first = std::upper_bound(knots_.begin(), knots_.end(), span_->timeAt(0));
    const auto second =
        first == knots_.end() ? first : std::upper_bound(first, knots_.end(), *first * (1 + 1e-6));
    return typedStep_ == 0 && second != knots_.end() && *second < span_->timeAt(1);
  }

  void beginStage(int threads) {
    constexpr double tolerance = 1e-5;
    while (!first_ && skipsKnots() && halve()) {
    }
    const double step = span_->step();
    Eigen::VectorXd from = problem_.displacements;
    startVelocities_ = velocities_;
    if (first_) {
      from += (1 - stageShare) * step * first_->velocities;
      startVelocities_ += (1 - stageShare) * step * first_->accelerations;
    }
    const bool isSameStep = std::exchange(inertia_.stage, stageShare * step) == stageShare * step;
    if (!isSameStep) {
      increment_.forgetTangent();
    }
    inertia_.coasting = from + inertia_.stage * startVelocities_;
    const double end = span_->timeAt(first_ ? 1 : stageShare);
    // Nothing else need act on a body that vibrates freely.
    problem_.forceScale = std::max(
        problem_.forceScale, 1e-2 * timesMasses(inertia_.masses, velocities_, threads).norm() /
                                 (span_->end - span_->start));
    increment_.begin(
        {span_->timeAt(0), end, loadingAt(end),
         (problem_.assembly.free().array() > 0).select(inertia_.coasting, problem_.goalAt(end)),
         tolerance},
        isSameStep, threads);
  }

  Progress iterate(const Clock& clock, double end) override {
    if (!span_) {
      beginFrame(clock.time, end);
    }
    if (!increment_.isUnderWay()) {
      beginStage(clock.threads);
    }
    const Outcome outcome = increment_.iterate(clock.threads);
    if (outcome == Outcome::Going) {
      return {clock.time, false};
    }
    if (outcome != Outcome::Settled) {
      if (!halve()) {
        throw Error(
            std::setprecision(4), "The motion cannot be followed beyond time ", clock.time,
            increment_.contacts().touch() ? ": contact does not settle" : ": elements are crushed",
            ". Lower the loads or speeds, or use MPM Solver.");
      }
      first_.reset();
      increment_.abandon();
      return {clock.time, false};
    }
    const Eigen::VectorXd gained =
        (increment_.search().state().displacements - inertia_.coasting) / inertia_.stage;
    Stage stage{startVelocities_ + gained, gained / inertia_.stage, increment_.wallForces()};
    if (!first_) {
      first_ = std::move(stage);
      increment_.abandon();
      return {clock.time, false};
    }
    return finishStep(*std::exchange(first_, std::nullopt), std::move(stage), clock);
  }

  double energyOf(const Eigen::VectorXd& velocities, int threads) const {
    return velocities.dot(timesMasses(inertia_.masses, velocities, threads)) / 2;
  }

  Progress finishStep(const Stage& first, Stage second, const Clock& clock) {
    const double step = span_->step();
    // A step that proves too long still tells what energy is to come, since it can only lose some.
    highestEnergy_ = std::max(highestEnergy_, energyOf(second.velocities, clock.threads) +
                                                  increment_.search().state().energy);
    const double energy = highestEnergy_;
    const Eigen::VectorXd jerk =
        step * problem_.assembly.free().cwiseProduct(second.accelerations - first.accelerations);
    const double error =
        typedStep_ > 0 || !(energy > 0) ? 0 : std::sqrt(energyOf(jerk, clock.threads) / energy);
    if (error > motionTolerance && halve()) {
      for (double left = error / 16; left > motionTolerance && halve();) {
        left /= 16;
      }
      increment_.abandon();
      return {clock.time, false};
    }
    const bool wasEasy = increment_.search().iterations() <= 10;
    increment_.commit();
    velocities_ = std::move(second.velocities);
    for (std::size_t wall = 0; wall < wallForces_.size(); ++wall) {
      wallForces_[wall] +=
          ((1 - stageShare) * first.wallForces[wall] + stageShare * second.wallForces[wall]) /
          static_cast<double>(span_->count);
    }
    const double arrival = span_->timeAt(1);
    if (++span_->done % 2 == 0 && halvings_ > 0 && wasEasy && error < motionTolerance / 5) {
      --halvings_;
      span_->count /= 2;
      span_->done /= 2;
    }
    if (span_->done == span_->count) {
      span_.reset();
    }
    return {arrival};
  }

  Frame describe(const Clock& clock) override {
    problem_.moveWalls(clock.time);
    Frame frame = problem_.describe(loadingAt(clock.time), clock.threads);
    const Assembly<D>& assembly = problem_.assembly;
    const Points velocities = assembly.displacementsOfNodes(velocities_);
    frame.particleArrays.push_back(
        {"Velocity", Eigen::Matrix3Xd::Map(velocities.front().data(), 3, frame.positions.cols())});
    const Eigen::VectorXd momenta = timesMasses(inertia_.masses, velocities_, clock.threads);
    const Points places = assembly.positionsOfJoints(problem_.displacements);
    Vector3 momentum = Vector3::Zero();
    Vector3 angularMomentum = Vector3::Zero();
    for (Eigen::Index joint = 0; joint < momenta.size() / D; ++joint) {
      Vector3 own = Vector3::Zero();
      own.head<D>() = momenta.segment<D>(D * joint);
      momentum += own;
      angularMomentum += places[joint].cross(own);
    }
    const std::map<std::string, Eigen::MatrixXd> totals = {
        {"KineticEnergy", single(momenta.dot(velocities_) / 2)},
        {"Momentum", momentum},
        {"AngularMomentum", angularMomentum}};
    for (Array& column : frame.history) {
      column.values = totals.count(column.name) != 0 ? totals.at(column.name) : column.values;
    }
    if (problem_.structure->canTouch()) {
      increment_.contacts().describe(frame);
    }
    frame.wallForces = wallForces_;
    return frame;
  }

  void transferState(const Archive& archive) override {
    increment_.transferState(archive);
    problem_.transferJoints(archive, "Velocity", velocities_);
    archive.shared("Motion")("Halvings", halvings_);
    archive.shared("Motion")("HighestEnergy", highestEnergy_);
    archive.shared("Walls").fixed("Force", wallForces_);
    requireWithin(halvings_, mostHalvings + 1);
    span_.reset();
    first_.reset();
  }

  Problem<D>& problem_;
  const Model& model_;
  double typedStep_;
  Increment<D> increment_;
  Inertia<D> inertia_;
  std::vector<double> knots_;
  std::optional<Span> span_;
  std::optional<Stage> first_;
  Eigen::VectorXd startVelocities_;

  Eigen::VectorXd velocities_;
  int halvings_ = 0;
  double highestEnergy_ = 0;
  std::vector<Vector3> wallForces_ = problem_.firstWallForces();
};

}  // namespace

template <int D>
std::unique_ptr<Analysis> implicitMotion(Problem<D>& problem, double typedStep) {
  return std::make_unique<Motion<D>>(problem, typedStep);
}

template std::unique_ptr<Analysis> implicitMotion(Problem<2>&, double);
template std::unique_ptr<Analysis> implicitMotion(Problem<3>&, double);

}  // namespace pm::statics
