#include "Core/Implicit/Equilibrium.h"

#include <iomanip>
#include <limits>
#include <utility>

#include "Core/Implicit/Memory.h"
#include "Core/Implicit/Newton.h"
#include "Core/Model/Error.h"

namespace pm::statics {
namespace {

// While a load step adds less strain or rotation than this, the next is much like it.
constexpr double nearlyLinear = 0.02;

template <int D>
class Equilibrium final : public Simulation {
 public:
  Equilibrium(Model problem, const RunSettings& settings, const StructureBuilder& build)
      : Simulation(std::move(problem), settings),
        structure_(build(model(), threads())),
        assembly_(*structure_, threads()),
        followers_(structure_->constraints().pressed, D, assembly_.free().size(),
                   [&](int node) { return assembly_.rowOf(node); }),
        tolerance_(settings.tolerance),
        displacements_(0 * assembly_.free()),
        lastChange_(displacements_),
        reactions_(displacements_) {
    for (const std::string& warning : structure_->warnings) {
      warn(warning);
    }
    const Particles& nodes = structure_->nodes();
    noteSeeding(GlobalIds(), nodes.count(), [&](int node) {
      return ParticleFacts{nodes.restPositions[node], nodes.masses[node], 0, 0, nodes.bodies[node]};
    });
    requireSupport();
  }

 private:
  void requireSupport() const {
    const std::vector<int>& bodies = structure_->nodes().bodies;
    for (const auto& part : assembly_.looseParts()) {
      const int body = bodies[part.node];
      const auto heldAxes = (1 - assembly_.free()(part.rows).array())
                                .reshaped(D, Eigen::AutoSize)
                                .rowwise()
                                .maxCoeff()
                                .sum();
      const bool isWhole = static_cast<Eigen::Index>(part.rows.size()) >=
                           D * std::count(bodies.begin(), bodies.end(), body);
      throw Error(isWhole ? "Body " : "A loose piece of body ", body, " is free to ",
                  heldAxes == 0  ? "move"
                  : heldAxes < D ? "slide"
                                 : "turn",
                  ", so it has no equilibrium. Hold it with a Particle Support that fixes ",
                  heldAxes < D ? "every axis" : "more than a point or an edge",
                  model().bodies.size() > 1 ? ", or turn on its BondToTouching." : ".");
    }
  }

  double workingBytes() const override {
    return solverBytes(assembly_.tangentBytes(), displacements_.size(),
                       assembly_.refinement().rowCount() > 0, D);
  }

  StepLimits stepLimits() const override {
    return {std::numeric_limits<double>::infinity(), std::numeric_limits<double>::infinity()};
  }

  typename Newton<D>::Outcome iterate(double factor) {
    return search_->iterate(
        {[&](const Eigen::VectorXd& displacements) { return loadsAt(factor, displacements); },
         [&](const Eigen::VectorXd& displacements) {
           return followers_.stiffnessAt(displacements, factorsAt(factor));
         }},
        threads());
  }

  bool hasProportionalLoads() const {
    const auto& loads = model().loads;
    const auto& supports = model().supports;
    return std::none_of(loads.begin(), loads.end(),
                        [](auto& load) { return load.schedule.isGiven(); }) &&
           std::all_of(supports.begin(), supports.end(), [](const Support& support) {
             return support.displacement.isZero(0) ||
                    (support.schedule.factor(1) == 1 && support.schedule.steepest() == 1);
           });
  }

  // One iteration towards the state under the full load. A structure that is nearly linear and
  // stable there is so on the way, and one tangent then serves all load steps.
  void lookAhead() {
    constexpr int mostIterations = 6;
    if (!search_) {
      search_.emplace(assembly_, structure_->isLinear(),
                      assembly_.evaluate(0 * displacements_, threads()), goalAt(1), tolerance_, 0);
      iterationsAhead_ = 0;
    }
    const auto outcome = iterate(1);
    looksAhead_ = outcome != Newton<D>::Outcome::Lost && search_->stableTangent() &&
                  ++iterationsAhead_ <= mostIterations &&
                  (structure_->isLinear() ||
                   assembly_.steepness(search_->state().displacements) < nearlyLinear);
    if (looksAhead_ && outcome == Newton<D>::Outcome::Settled) {
      fullDisplacements_ = search_->state().displacements;
      fullTangent_ = search_->stableTangent();
    }
    if (!looksAhead_ || fullTangent_) {
      search_.reset();
    }
  }

  Step step(double end) override {
    if (end > 1 || (time() == 0 && end == 1)) {
      looksAhead_ = false;
      fullTangent_.reset();
    }
    if (looksAhead_ && !fullTangent_) {
      lookAhead();
      return {lastStep(), time(), false, false};
    }
    if (!search_) {
      beginSearch(end);
    }
    const auto outcome = iterate(end);
    if (looksAhead_ && search_->stableTangent() != fullTangent_) {
      looksAhead_ = false;
      fullTangent_.reset();
    }
    if (outcome == Newton<D>::Outcome::Lost) {
      throw Error(std::setprecision(3), "No equilibrium was found at load factor ", end,
                  ": the body may be collapsing, or be crushed or torn. Lower the loads, stiffen "
                  "the material, or raise LoadSteps.");
    }
    if (outcome == Newton<D>::Outcome::Going) {
      return {lastStep(), time(), false};
    }
    lastChange_ = search_->state().displacements - displacements_;
    displacements_ = search_->state().displacements;
    reactions_ = search_->state().forces - loadsAt(end, displacements_);
    residual_ = search_->residual();
    forceScale_ = search_->forceScale();
    structure_->commit(assembly_.displacementsOfNodes(displacements_));
    search_.reset();
    return {end - time(), end, true};
  }

  Eigen::VectorXd goalAt(double factor) const {
    Eigen::VectorXd goal = 0 * displacements_;
    for (const Hold& hold : structure_->constraints().holds) {
      goal[assembly_.rowOf(hold.particle) + hold.axis] =
          model().supports[hold.support].displacementAt(factor)[hold.axis];
    }
    return goal;
  }

  // The cubic through no load, the last two states and the full load.
  Eigen::VectorXd interpolatedAt(double factor) const {
    const auto bowOf = [&](const Eigen::VectorXd& displacements, double at) -> Eigen::VectorXd {
      return (displacements - at * fullDisplacements_) / (at * (1 - at));
    };
    Eigen::VectorXd bow = time() > 0 ? bowOf(displacements_, time()) : 0 * displacements_;
    if (const double before = time() - lastStep(); before > lastStep() / 2) {
      bow += (factor - time()) / lastStep() * (bow - bowOf(displacements_ - lastChange_, before));
    }
    return factor * (fullDisplacements_ + (1 - factor) * bow);
  }

  void beginSearch(double end) {
    const Eigen::VectorXd goal = goalAt(end);
    Eigen::VectorXd guess = displacements_;
    if (looksAhead_) {
      guess = (assembly_.free().array() > 0).select(interpolatedAt(end), goal);
    } else if (lastStep() > 0 &&
               (structure_->isLinear() || assembly_.steepness(lastChange_) < nearlyLinear)) {
      guess += (end - time()) / lastStep() * lastChange_;
    }
    search_.emplace(assembly_, structure_->isLinear(), assembly_.evaluate(guess, threads()), goal,
                    tolerance_, forceScale_, looksAhead_ ? fullTangent_ : nullptr);
  }

  std::vector<double> factorsAt(double factor) const {
    std::vector<double> factors;
    for (const Load& load : model().loads) {
      factors.push_back(load.staticFactor(factor));
    }
    return factors;
  }

  Eigen::VectorXd loadsAt(double factor, const Eigen::VectorXd& displacements) const {
    const Particles& nodes = structure_->nodes();
    Eigen::VectorXd loads = followers_.forcesAt(displacements, factorsAt(factor));
    for (int node = 0; node < nodes.count(); ++node) {
      loads.segment<D>(assembly_.rowOf(node)) +=
          factor * structure_->weighedMasses()[node] * model().gravity.template head<D>();
    }
    for (const Push& push : structure_->constraints().pushes) {
      const Load& load = model().loads[push.load];
      const Eigen::Index row = assembly_.rowOf(push.particle);
      Vector3 position = nodes.restPositions[push.particle];
      position.head<D>() += (structure_->isLinear() ? 0.0 : 1.0) * displacements.segment<D>(row);
      loads.segment<D>(row) += load.staticFactor(factor) * push.forceAt(load, position).head<D>();
    }
    return loads;
  }

  Frame describe(std::vector<Vector3>& reactions) override {
    reactions.assign(model().supports.size(), Vector3::Zero());
    Eigen::VectorXd uncounted = reactions_;  // Tied nodes share a row.
    for (const Hold& hold : structure_->constraints().holds) {
      reactions[hold.support][hold.axis] +=
          std::exchange(uncounted[assembly_.rowOf(hold.particle) + hold.axis], 0);
    }
    Frame frame = structure_->describe(assembly_.displacementsOfNodes(displacements_),
                                       time() * model().gravity, factorsAt(time()), threads());
    frame.history.push_back({"Residual", Eigen::MatrixXd::Constant(1, 1, residual_)});
    return frame;
  }

  void transferState(const Archive& archive) override {
    const Table joints = archive.rows("Joints");
    const std::vector<int>& order = assembly_.jointsByNode();
    const Points positions = assembly_.positionsOfJoints(0 * displacements_);
    Points seeded(order.size());
    std::transform(order.begin(), order.end(), seeded.begin(), [&](int i) { return positions[i]; });
    Points stored = seeded;
    joints.fixed("RestPosition", stored);
    const double tolerance = 1e-9 * boundsOf(seeded).diagonal().norm();
    requireFit(std::equal(seeded.begin(), seeded.end(), stored.begin(),
                          [&](auto& a, auto& b) { return (a - b).norm() <= tolerance; }));
    for (const auto& [name, vector] :
         {std::pair("Displacement", &displacements_), std::pair("LastChange", &lastChange_),
          std::pair("Reaction", &reactions_)}) {
      auto byJoint = Eigen::Matrix<double, D, Eigen::Dynamic>::Map(vector->data(), D, order.size());
      Eigen::Matrix<double, D, Eigen::Dynamic> byNode = byJoint(Eigen::all, order);
      joints.fixed(name, reinterpret_cast<std::array<double, D>*>(byNode.data()), order.size());
      byJoint(Eigen::all, order) = byNode;
    }
    structure_->transferState(archive);
    archive.shared("Newton")("Residual", residual_);
    archive.shared("Newton")("ForceScale", forceScale_);
    archive.shared("Newton")("LooksAhead", looksAhead_, 0);
    if (!looksAhead_) {
      fullTangent_.reset();
    }
    search_.reset();
  }

  std::unique_ptr<Structure> structure_;
  Assembly<D> assembly_;
  FollowerLoads followers_;
  double tolerance_;

  Eigen::VectorXd displacements_;
  Eigen::VectorXd lastChange_;
  Eigen::VectorXd reactions_;
  double residual_ = 0;
  double forceScale_ = 0;

  std::optional<Newton<D>> search_;

  bool looksAhead_ = !structure_->hasHistory() && hasProportionalLoads();
  int iterationsAhead_ = 0;
  Eigen::VectorXd fullDisplacements_;
  std::shared_ptr<Stiffness<D>> fullTangent_;
};

}  // namespace

std::unique_ptr<Simulation> settle(Model model, const RunSettings& settings,
                                   const StructureBuilder& build) {
  if (!(settings.tolerance >= 1e-14 && settings.tolerance <= 0.1)) {
    throw Error("Tolerance is ", settings.tolerance, ". It must be from 1e-14 to 0.1.");
  }
  if (model.start) {
    throw Error("An equilibrium does not depend on where it starts. Remove Particle Start from ",
                "Input, or run DEM Solver or MPM Solver with Analysis Dynamic.");
  }
  RunSettings untimed = settings;
  untimed.timeStep = 0;
  if (model.dimension == 2) {
    return std::make_unique<Equilibrium<2>>(std::move(model), untimed, build);
  }
  return std::make_unique<Equilibrium<3>>(std::move(model), untimed, build);
}

}  // namespace pm::statics
