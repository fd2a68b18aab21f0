#include "Core/DEM/Solver.h"

#include <utility>

#include "Core/DEM/Lattice/LatticeStructure.h"
#include "Core/DEM/Report.h"
#include "Core/DEM/StepRule.h"
#include "Core/Implicit/Equilibrium.h"
#include "Core/Implicit/Vibration.h"
#include "Core/Model/Error.h"

namespace pm::dem {
namespace {

// Each of these costs new lists of neighbours.
constexpr int stepsBetweenInsertions = 32;
constexpr int stepsBetweenRemovals = 16;
constexpr int stepsBetweenNewCracks = 16;

// Between steps the loads are those of the present positions.
class DynamicSimulation final : public Simulation {
 public:
  DynamicSimulation(Model problem, const Settings& settings)
      : Simulation(std::move(problem), settings, Grains::AreSpheres),
        scene_(std::make_shared<Scene>(model(), settings, threads())),
        particleSet_(model(), *scene_, kernels(), dragFor(settings), threads()),
        lattices_(particleSet_.lattices.get()),
        contacts_(particleSet_.contactSystem),
        rule_(model(), *scene_, lattices_, fieldAcceleration()),
        canSleep_(model().walls.empty() && scene_->hasOnlyLattices()),
        wallImpulses_(model().walls.size()) {
    for (const std::string& warning : scene_->warnings) {
      warn(warning);
    }
    insert(0, 0);
    contacts_.agree();
    particleSet_.migration.migrate(threads());
    findLoads(0, 0);
    if (model().start) {
      std::vector<Vector3> reactions;
      const Frame first = report(model(), *scene_, particleSet_, {}, {0, 0, threads()}, reactions);
      particleSet_.carry(ranks().isFirst() ? findArray(first.history, "EnergyError")(0) : 0);
    }
    if (settings.device != nullptr) {
      if (!canSleep_ || scene_->hasCopies()) {
        throw Error("Device CUDA runs bonded lattices without walls, Copies or loose material. ",
                    "Set Device to CPU.");
      }
      particleSet_.moveTo(*settings.device);
    }
  }

 private:
  struct State {
    Work work;         ///< On this rank.
    double sleep = 0;  ///< How far sites may yet move before any could touch.
    double wallTime = 0;
    bool hasNewCracks = false;
    bool endedFrame = false;
    StepLimit governing;
  };

  // The slowest vibration takes the whole body, so the first rank finds it alone.
  double dragFor(Settings settings) const {
    if (settings.globalDamping == 0 || !ranks().isFirst()) {
      return ranks().sum(0.0);
    }
    settings.ranks = {};
    const auto whole =
        ranks().areSeveral() ? std::make_shared<Scene>(model(), settings, threads()) : scene_;
    const int dimension = model().dimension;
    return ranks().sum(
        2 * settings.globalDamping *
        statics::lowestFrequency(*structureOf(whole, dimension), dimension, threads()));
  }

  bool canTouch() const { return !canSleep_ || contacts_.hasPairs(); }

  StepLimits stepLimits() const override {
    const double step = rule_.limit(canTouch()).step;
    return {scene_->hasOnlyLattices() ? rule_.bondStep() : step, step};
  }

  Step step(double end) override {
    const Step step = planStep(time(), end);
    const Stride stride{time(), step.size, step.arrival, lastStep(), threads()};
    const auto isDue = [&](int interval) { return step.endsFrame || stepsTaken() % interval == 0; };
    state_.governing = rule_.limit(canTouch());
    if (std::exchange(state_.endedFrame, step.endsFrame)) {
      wallImpulses_.assign(wallImpulses_.size(), {});
      state_.wallTime = 0;
    }
    if (lattices_ != nullptr) {
      advanceLattices(stride);
    }
    if (state_.hasNewCracks && stepsTaken() % stepsBetweenNewCracks == 0) {
      state_.hasNewCracks = false;
      state_.sleep = 0;
      contacts_.forgetPairs();
    }
    const bool inserts = isDue(stepsBetweenInsertions) && isAnyCopyWaiting(step.arrival);
    if (state_.sleep > 0 && !inserts) {
      return step;
    }

    moveSpheres(stride);
    if (isDue(stepsBetweenRemovals)) {
      particleSet_.drain(step.size);
    }
    if (inserts) {
      insert(step.arrival, step.size);
    }
    contacts_.agree();
    if (contacts_.needsLists(step.arrival)) {
      particleSet_.releaseFallen(step.arrival, step.size);
      particleSet_.migration.migrate(threads());
    }
    addWallImpulses(step.size / 2);
    findLoads(step.arrival, step.size);
    addWallImpulses(step.size / 2);
    if (typedStep() > 0 && !canSleep_ && rule_.overruns(step.size)) {
      reportDivergence();
    }
    return step;
  }

  void advanceLattices(const Stride& stride) {
    particleSet_.sendToDevice();
    lattices_->advance(stride, canTouch() ? &contacts_ : nullptr, state_.work);
    // Below the stable step any speed is sound: it may be that of a whole body in flight.
    const double travel = lattices_->largestSpeed() * stride.size;
    if (!(travel / lattices_->shortestBond() <
          (stride.size > lattices_->stableStep().step ? 1 : 1e3))) {
      reportDivergence();
    }
    state_.sleep -= 2 * travel;
    state_.hasNewCracks = lattices_->breakBonds(stepsTaken(), threads()) || state_.hasNewCracks;
  }

  void moveSpheres(const Stride& stride) {
    particleSet_.clumps.advance(stride);
    state_.work.dissipated -= contacts_.move(
        stride.kick(), threads(),
        [&](Sphere& sphere, const SphereLoad& load) { particleSet_.move(sphere, load, stride); });
    for (const WallLoad& load : contacts_.wallLoads()) {
      state_.work.external += load.power * stride.kick();
      state_.work.dissipated += load.lossyPower * stride.kick();
    }
    if (!std::isfinite(state_.work.dissipated)) {
      reportDivergence();
    }
  }

  bool isAnyCopyWaiting(double now) const {
    const std::vector<Inserter>& inserters = particleSet_.inserters();
    return std::any_of(inserters.begin(), inserters.end(),
                       [&](auto& inserter) { return inserter.waiting(now) > 0; });
  }

  void insert(double now, double step) {
    particleSet_.insert(now, step);
    for (const Inserter& inserter : particleSet_.inserters()) {
      if (inserter.waiting(now) > 0) {
        warn(text("Body ", inserter.body(), " finds no room for a copy in its InsertionRegion, ",
                  "and waits; Waiting in History counts the copies that are late. Enlarge the ",
                  "region, or lower InsertionRate."));
      }
    }
  }

  void findLoads(double now, double step) {
    const std::vector<float> none;
    contacts_.interact(now, step, lattices_ != nullptr ? lattices_->stableStep().ofSites : none,
                       threads());
    state_.sleep = canTouch() ? 0 : contacts_.slack(now);
    if (!scene_->hasOnlyLattices()) {
      pushLoose(scene_->constraints.pushes, now, step);
      pushLoose(particleSet_.migration.pushes(), now, step);
    }
    CriticalRate criticalRate = contacts_.criticalRate();
    criticalRate.include(particleSet_.clumps.gatherLoads(contacts_, threads()));
    rule_.observe(contacts_.relativeSpeed(now), criticalRate);
  }

  void pushLoose(const std::vector<Push>& pushes, double now, double step) {
    for (const Push& push : pushes) {
      const int slot = contacts_.slotOf(push.particle);
      if (slot >= 0 && contacts_.spheres()[slot].role != Role::Site) {
        const Sphere& sphere = contacts_.spheres()[slot];
        const Load& load = model().loads[push.load];
        const Vector3 midway = sphere.position - step / 2 * sphere.velocity;
        contacts_.loadOf(push.particle).force +=
            load.schedule.factor(now) * push.forceAt(load, sphere.position);
        state_.work.external += load.schedule.factor(now - step / 2) *
                                push.forceAt(load, midway).dot(step * sphere.velocity);
      }
    }
  }

  void addWallImpulses(double duration) {
    for (std::size_t wall = 0; wall < wallImpulses_.size(); ++wall) {
      wallImpulses_[wall].add(contacts_.wallLoads()[wall], duration);
    }
    state_.wallTime += duration;
  }

  Frame describe(std::vector<Vector3>& reactions) override {
    particleSet_.fetchFromDevice();
    if (lattices_ != nullptr) {
      lattices_->refreshMargin();
    }
    Frame frame = report(model(), *scene_, particleSet_, state_.work,
                         {time(), lastStep(), threads()}, reactions);
    const StepLimit governing = stepsTaken() > 0 ? state_.governing : rule_.limit(canTouch());
    frame.history.push_back({"GoverningBody", single(governing.body)});
    frame.history.push_back({"GoverningLimit", single(static_cast<double>(governing.kind))});
    noteSupportDisplacements(frame);
    for (std::size_t i = 0; i < wallImpulses_.size(); ++i) {
      WallLoad mean;
      mean.add(wallImpulses_[i], state_.wallTime > 0 ? 1 / state_.wallTime : 0);
      frame.wallForces.push_back(ranks().sum(mean.force));
      frame.history.push_back({text("Wall", i, "Torque"), ranks().sum(mean.torque)});
    }
    return frame;
  }

  void transferState(Archive& archive) override {
    archive(state_);
    archive.fixed(wallImpulses_);
    rule_.transferState(archive);
    particleSet_.transferState(archive);
  }

  void adoptState(std::vector<Archive>& parts) override {
    Work work;
    wallImpulses_.assign(wallImpulses_.size(), {});
    for (Archive& archive : parts) {
      archive(state_);
      work = {work.external + state_.work.external, work.dissipated + state_.work.dissipated};
      std::vector<WallLoad> impulses(wallImpulses_.size());
      archive.fixed(impulses);
      for (std::size_t wall = 0; wall < impulses.size(); ++wall) {
        wallImpulses_[wall].add(impulses[wall]);
      }
      rule_.transferState(archive);
    }
    state_ = ranks().fromFirst(state_);
    state_.work = work;
    rule_.takeFirstRanksState();
    particleSet_.adoptState(parts, time(), threads());
  }

  std::shared_ptr<Scene> scene_;
  ParticleSet particleSet_;
  Lattices* lattices_;
  ContactSystem& contacts_;
  StepRule rule_;
  bool canSleep_;
  State state_;
  std::vector<WallLoad> wallImpulses_;  ///< This rank's, since the last frame.
};

}  // namespace

std::unique_ptr<Simulation> simulate(Model model, const Settings& settings) {
  if (settings.equilibrium && settings.device != nullptr) {
    throw Error("Device CUDA has no Equilibrium. Set Device to CPU.");
  }
  if (settings.equilibrium) {
    return statics::settle(std::move(model), settings, [&](const Model& checked, int threads) {
      return structureOf(std::make_shared<Scene>(checked, settings, threads), checked.dimension);
    });
  }
  return std::make_unique<DynamicSimulation>(std::move(model), settings);
}

}  // namespace pm::dem
