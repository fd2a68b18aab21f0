#include "Core/MPM/Solver.h"

#include <cmath>
#include <iomanip>
#include <utility>

#include "Core/Implicit/Equilibrium.h"
#include "Core/MPM/DeviceSteps.h"
#include "Core/MPM/Grid/GridStep.h"
#include "Core/MPM/PointStructure.h"
#include "Core/Model/Error.h"

namespace pm::mpm {
namespace {

// Cells that a signal may cross in a step. A lone particle of liquid is unstable above 1/√3.
constexpr double courantNumber = 0.4;

// How many explicit steps a semi-implicit one spans.
constexpr double implicitStride = 10;

// Cells that a rigid body may move in a step, and that it may fall in one from rest.
constexpr double rigidTravel = 0.1;
constexpr double rigidFall = 0.001;

constexpr int leastParticlesForThread = 1500;

// At the peak: while seeding, or with one frame of output.
constexpr double bytesPerParticle = 560;

class PointSimulation final : public Simulation {
 public:
  PointSimulation(Model problem, const Settings& settings)
      : Simulation(std::move(problem), settings),
        scene_(model(), SeededPoints(model(), settings, bytesPerParticle, threads()), settings),
        stride_(settings.semiImplicit ? implicitStride : 1),
        walls_(model().walls, scene_.space),
        grid_(scene_.space.layout),
        transfers_(model(), settings, kernels().mpm.in(model().dimension), scene_, grid_, walls_),
        gridStep_(model(), settings.semiImplicit, kernels().mpm.in(model().dimension), scene_,
                  grid_, walls_, transfers_),
        acceleration_((fieldAcceleration() + scene_.constraints.peakAcceleration()) /
                      scene_.space.cellSize),
        wallImpulses_(model().walls.size(), Vector3::Zero()),
        wallForces_(wallImpulses_),
        reactions_(model().supports.size(), Vector3::Zero()) {
    for (const std::string& warning : scene_.warnings) {
      warn(warning);
    }
    if (settings.semiImplicit) {
      checkForImplicit();
    }
    sort();
    extremes_ = transfers_.run({}, {}, 0, team());
    restSignalSpeed_ = extremes_.signalSpeed;
    if (settings.device != nullptr) {
      device_.emplace(model(), settings, scene_, walls_);
    }
    if (!(std::isfinite(extremes_.squaredSpeed) &&
          (restSignalSpeed_ > 0 || !scene_.rigidBodies.isEmpty()))) {
      throw Error("The speeds of this model, in cells, are out of range for single precision. ",
                  "Check the units of the moduli, Density, velocities and CellSize.");
    }
    if (!settings.semiImplicit && typedStep() * restSignalSpeed_ > 1) {
      warn(text(std::setprecision(3), "TimeStep ", typedStep(),
                " lets sound cross over a cell in a ", "step, which is unstable. Lower it to ",
                courantNumber / restSignalSpeed_, ", or set it to 0 for automatic."));
    }
  }

 private:
  void checkForImplicit() {
    for (std::size_t body = 0; body < scene_.substances.size(); ++body) {
      const MaterialLaw& law = *scene_.substances[body].law;
      if (law.contactKind == ContactKind::Rigid) {
        throw Error("Body ", body, ": Integration Semi-implicit has no Rigid bodies. Choose ",
                    "Explicit, or make the body a stiff Elastic one or a Particle Wall.");
      }
      if (law.has(materials::HasStrength)) {
        warn(text("Body ", body, ": Integration Semi-implicit resists fast flow and cracking, so ",
                  law.name, " will seem stronger than it is. Choose Explicit unless it is slow."));
      }
    }
  }

  int team() const {
    return std::min(threads(),
                    scene_.globalIds.total() / ranks().count() / leastParticlesForThread);
  }
  double topSpeed() const {
    return std::max<double>(std::sqrt(extremes_.squaredSpeed), walls_.topSpeed());
  }

  StepLimits stepLimits() const override {
    // Snow that has come apart has no stiffness left, yet stiffens again when it lands.
    const double signalSpeed = std::max(extremes_.signalSpeed, restSignalSpeed_);
    double step = std::min({stride_ * courantNumber / (signalSpeed + topSpeed()),
                            courantNumber / topSpeed(), std::sqrt(courantNumber / acceleration_)});
    if (!scene_.rigidBodies.isEmpty()) {
      step = std::min({step, rigidTravel / (scene_.rigidBodies.topSpeed() + walls_.topSpeed()),
                       std::sqrt(2 * rigidFall / acceleration_)});
    }
    return {restSignalSpeed_ > 0 ? courantNumber / restSignalSpeed_ : 0, step};
  }

  // A step's gather is fused with the next one's scatter, unless the particles must be sorted
  // between them or the frame ends. Each frame thus starts from the particles alone.
  Step step(double end) override {
    if (!scattered_) {
      sort();
      scattered_ = planStep(time(), end);
      transfer({}, time());
    }
    const Step step = *scattered_;
    const double gridSpeed = updateGrid(step);
    scattered_.reset();
    if (!step.endsFrame && sortingHolds(step, gridSpeed)) {
      scattered_ = planStep(step.arrival, end);
    }
    transfer(step.size, step.arrival);

    if (!(topSpeed() * step.size < 1)) {
      reportDivergence();
    }
    if (!scattered_) {
      device_ ? device_->collectImpulses(wallImpulses_) : walls_.collectImpulses(wallImpulses_);
    }
    if (step.endsFrame) {
      averageWallForces(end);
      if (std::exchange(isOnDevice_, false)) {
        device_->download(team());
      }
    }
    return step;
  }

  void sort() {
    if (!device_) {
      transfers_.sort(time(), team());
      gridStep_.learnFields();
    } else {
      if (!isOnDevice_) {
        upload();
      }
      device_->sort(time());
    }
    sorted_ = {time(), stepsTaken(), 0};
  }

  void upload() {
    if (!model().walls.empty()) {
      transfers_.sort(time(), team());
    }
    if (transfers_.hasTwoSides()) {
      throw Error("Device CUDA has one velocity for each node, and material lies on both sides of ",
                  "a Particle Wall. Set Device to CPU.");
    }
    device_->upload();
    isOnDevice_ = true;
  }

  // It scatters for the step that is planned, if any.
  void transfer(std::optional<double> gatherStep, double now) {
    const auto scatterStep = scattered_ ? std::optional(scattered_->size) : std::nullopt;
    extremes_ = device_ ? device_->transfer(gatherStep, scatterStep, now)
                        : transfers_.run(gatherStep, scatterStep, now, team());
  }

  // Also moves the walls. Returns the largest velocity component of any node.
  double updateGrid(const Step& step) {
    if (device_) {
      const double fastest = device_->updateGrid(time(), step.size, reactions_);
      device_->moveWalls(step.arrival);
      return fastest;
    }
    const GridStep::Outcome outcome = gridStep_.take(time(), step.size, team(), reactions_);
    if (!outcome.isSolved) {
      warn("A semi-implicit step did not converge, so the run may be wrong. Lower TimeStep.");
    }
    walls_.moveTo(step.arrival, team());
    return outcome.fastest;
  }

  bool sortingHolds(const Step& step, double gridSpeed) {
    constexpr double allowanceForWalls = 0.1;
    constexpr int mostStepsBeforePiecesPart = 50;
    const Layout layout = scene_.space.layout;
    const double travel = (gridSpeed + walls_.topSpeed()) * step.size;
    sorted_.travel += travel;
    return extremes_.stray + travel + allowanceForWalls < layout.reach(scene_.space.spline) &&
           walls_.topSpeed() * (step.arrival - sorted_.time) < WallPlacing::mostTravel &&
           !(transfers_.hasTwoSides() && sorted_.travel > 0.5 * layout.margin()) &&
           !(scene_.canBreak() && stepsTaken() - sorted_.steps >= mostStepsBeforePiecesPart);
  }

  void averageWallForces(double end) {
    for (std::size_t wall = 0; wall < wallForces_.size(); ++wall) {
      wallForces_[wall] = wallImpulses_[wall] / (end - frameStart_);
      wallImpulses_[wall].setZero();
    }
    frameStart_ = end;
  }

  Frame describe(std::vector<Vector3>& reactions) override {
    Frame frame = scene_.describe(model(), threads());
    frame.wallForces = ranks().sums(wallForces_);
    frame.kernel = {scene_.space.cellSize, scene_.space.spline.width};
    noteSupportDisplacements(frame);
    reactions = ranks().sums(reactions_);
    return frame;
  }

  void transferState(Archive& archive) override {
    scene_.transferState(archive, team());
    archive(extremes_);
    archive(frameStart_);
    archive.fixed(wallImpulses_);
    archive.fixed(wallForces_);
    archive.fixed(reactions_);
    if (ranks().areSeveral()) {
      scene_.partition.transferState(archive);
    }
    isOnDevice_ = false;
    scattered_.reset();
  }

  void adoptState(std::vector<Archive>& parts) override {
    scene_.adoptState(parts, team());
    const std::array totals = {&wallImpulses_, &wallForces_, &reactions_};
    for (std::vector<Vector3>* total : totals) {
      total->assign(total->size(), Vector3::Zero());
    }
    for (Archive& archive : parts) {
      archive(extremes_);
      archive(frameStart_);
      for (std::vector<Vector3>* total : totals) {
        std::vector<Vector3> more(total->size());
        archive.fixed(more);
        std::transform(more.begin(), more.end(), total->begin(), total->begin(),
                       std::plus<Vector3>());
      }
    }
    extremes_ = ranks().fromFirst(extremes_);
    frameStart_ = ranks().fromFirst(frameStart_);
    isOnDevice_ = false;
    scattered_.reset();
  }

  Scene scene_;
  double stride_;
  WallBins walls_;
  Grid grid_;
  Transfers transfers_;
  GridStep gridStep_;
  std::optional<DeviceSteps> device_;
  bool isOnDevice_ = false;
  double acceleration_;
  float restSignalSpeed_ = 0;

  Extremes extremes_;
  double frameStart_ = 0;
  std::vector<Vector3> wallImpulses_;  ///< These three are this rank's parts.
  std::vector<Vector3> wallForces_;
  std::vector<Vector3> reactions_;

  std::optional<Step> scattered_;  ///< The step for which the tiles hold momenta.
  struct {
    double time;
    std::int64_t steps;
    double travel;  ///< Since then, at the most.
  } sorted_{};
};

}  // namespace

std::unique_ptr<Simulation> simulate(Model model, const Settings& settings) {
  if (settings.device != nullptr && (settings.equilibrium || settings.semiImplicit)) {
    throw Error("Device CUDA has no ", settings.equilibrium ? "Equilibrium" : "Semi-implicit steps",
                ". Set Device to CPU.");
  }
  if (settings.equilibrium) {
    return statics::settle(std::move(model), settings, [&](const Model& checked, int threads) {
      return structureOf(checked, settings, threads);
    });
  }
  if (settings.flip && !(settings.flipRatio >= 0 && settings.flipRatio <= 1)) {
    throw Error("FLIPRatio is ", settings.flipRatio, ". It must be from 0 to 1.");
  }
  return std::make_unique<PointSimulation>(std::move(model), settings);
}

}  // namespace pm::mpm
