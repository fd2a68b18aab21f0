#include "Core/MPM/Solver.h"

#include <algorithm>
#include <cmath>
#include <iomanip>
#include <numeric>
#include <optional>

#include "Core/MPM/Scene.h"
#include "Core/Model/Error.h"
#include "Core/Numerics/Parallel.h"

namespace pm::mpm {
namespace {

// Cells that a signal may cross in a step. A lone particle of liquid is unstable above 1/√3.
constexpr double courantNumber = 0.4;

constexpr int leastParticlesForThread = 1500;

Extremes combined(const Extremes& a, const Extremes& b) {
  return {std::max(a.squaredSpeed, b.squaredSpeed) + 0 * b.squaredSpeed,
          std::max(a.signalSpeed, b.signalSpeed), std::max(a.stray, b.stray)};
}

class PointSimulation final : public Simulation {
 public:
  PointSimulation(Model problem, const Settings& settings)
      : Simulation(std::move(problem), settings),
        scene_(model(), settings, threads()),
        layout_(scene_.space.layout),
        memory_(settings.memory),
        walls_(model().walls, scene_.space),
        grid_(layout_),
        acceleration_((fieldAcceleration() + scene_.constraints.peakAcceleration()) /
                      scene_.space.cellSize),
        wallImpulses_(model().walls.size(), Vector3::Zero()),
        wallForces_(wallImpulses_),
        reactions_(model().supports.size(), Vector3::Zero()) {
    sortAndCover();
    transfer({}, {}, 0);
    restSignalSpeed_ = extremes_.signalSpeed;
    if (!(std::isfinite(extremes_.squaredSpeed) && restSignalSpeed_ > 0)) {
      throw Error("The speeds of this model, in cells, are out of range for single precision. ",
                  "Check the units of the moduli, Density, velocities and CellSize.");
    }
    for (const std::string& warning : scene_.warnings) {
      warn(warning);
    }
    if (typedStep() * restSignalSpeed_ > 1) {
      warn(text(std::setprecision(3), "TimeStep ", typedStep(),
                " lets sound cross over a cell in a ", "step, which is unstable. Lower it to ",
                courantNumber / restSignalSpeed_, ", or set it to 0 for automatic."));
    }
  }

 private:
  int team() const {
    return std::min(threads(), scene_.particles.count() / leastParticlesForThread);
  }
  double topSpeed() const {
    return std::max<double>(std::sqrt(extremes_.squaredSpeed), walls_.topSpeed());
  }

  StepLimits stepLimits() const override {
    // Snow that has come apart has no stiffness left, yet stiffens again when it lands.
    const double signalSpeed = std::max(extremes_.signalSpeed, restSignalSpeed_);
    return {courantNumber / restSignalSpeed_, std::min(courantNumber / (signalSpeed + topSpeed()),
                                                       std::sqrt(courantNumber / acceleration_))};
  }

  // A step's gather is fused with the next one's scatter, unless the particles must be sorted
  // between them or the frame ends. Each frame thus starts from the particles alone.
  Step step(double end) override {
    if (!scattered_) {
      sortAndCover();
      scattered_ = planStep(time(), end);
      transfer({}, scattered_->size, time());
    }
    const Step step = *scattered_;
    const double gridSpeed = updateGrid(step.size);
    walls_.moveTo(step.arrival, team());
    scattered_.reset();
    if (!step.endsFrame && staysInTiles(step, gridSpeed)) {
      scattered_ = planStep(step.arrival, end);
    }
    transfer(step.size, scattered_ ? std::optional(scattered_->size) : std::nullopt, step.arrival);

    if (!(topSpeed() * step.size < 1)) {
      reportDivergence();
    }
    if (!scattered_) {
      walls_.collectImpulses(wallImpulses_);
    }
    if (step.endsFrame) {
      averageWallForces(end);
    }
    return step;
  }

  void sortAndCover() {
    scene_.store.sort(team());
    grid_.cover(scene_.store.tiles(), walls_, time(), memory_, team());
    sortTime_ = time();
  }

  bool staysInTiles(const Step& step, double gridSpeed) const {
    constexpr double allowanceForWalls = 0.1;
    const double travel = (gridSpeed + walls_.topSpeed()) * step.size + allowanceForWalls;
    return extremes_.stray + travel < layout_.reach() &&
           walls_.topSpeed() * (step.arrival - sortTime_) < WallBins::mostTravel;
  }

  // Returns the largest velocity component of any node.
  double updateGrid(double stepSize) {
    const Constraints& constraints = scene_.constraints;
    constraints.push(model(), scene_.space, scene_.store, time(), stepSize, grid_);
    const Eigen::Vector3f kick = (model().gravity * stepSize / scene_.space.cellSize).cast<float>();
    const BlockKernel kernel = kernels().mpm.update[layout_.dimension - 2];
    blockSpeeds_.resize(grid_.blockCount());
    parallelFor(grid_.blockCount(), team(), [&](int block) {
      BlockTask task = grid_.taskFor(block);
      Eigen::Vector3f::Map(task.gravityKick) = kick;
      task.walls = walls_.near(block);
      blockSpeeds_[block] = kernel(task);
    });
    return std::max<double>(
        blockSpeeds_.maxCoeff(),
        constraints.hold(model(), scene_.space, scene_.store, time(), stepSize, grid_, reactions_));
  }

  // Gathers over one step and scatters for the next, which starts at `now`; either may be left out.
  void transfer(std::optional<double> gatherStep, std::optional<double> scatterStep, double now) {
    ParticleStore& store = scene_.store;
    tileExtremes_.assign(store.tiles().size(), {});
    parallelFor(static_cast<int>(store.tiles().size()), team(), [&](int tile) {
      alignas(64) float velocities[Layout{3}.tileFloats()];
      RunTask task{};
      task.rows = store.rows();
      task.walls = walls_.near(grid_.firstBlockOf(tile));
      if (gatherStep) {
        grid_.copyVelocities(tile, velocities);
        task.velocities = velocities;
        task.gatherStep = static_cast<float>(*gatherStep);
      }
      if (scatterStep) {
        grid_.clear(tile);
        task.momenta = grid_.momenta(tile);
        task.moments = grid_.moments(tile);
        task.scatterStep = static_cast<float>(*scatterStep);
      }
      for (int index = store.firstRun(tile); index < store.firstRun(tile + 1); ++index) {
        tileExtremes_[tile] =
            combined(tileExtremes_[tile], transferRun(task, store.runs()[index], now));
      }
    });
    extremes_ = std::accumulate(tileExtremes_.begin(), tileExtremes_.end(), Extremes(), combined);
  }

  Extremes transferRun(RunTask task, const Run& run, double now) const {
    const Kind& kind = scene_.kinds[run.kind];
    std::vector<FieldLoad> loads;
    loads.reserve(kind.fieldLoads.size());
    for (const int load : kind.fieldLoads) {
      loads.push_back(fieldIn(run.tile, model().loads[load], now));
    }
    task.first = run.first;
    task.count = run.count;
    task.loads = loads.data();
    task.loadCount = static_cast<int>(loads.size());
    return kernels().mpm.transfer[layout_.dimension - 2][kind.law](task);
  }

  FieldLoad fieldIn(BlockKey tile, const Load& load, double now) const {
    const Space& space = scene_.space;
    const double scale = load.schedule.factor(now) / space.cellSize;
    FieldLoad field{};
    field.softening = static_cast<float>(std::max(load.softening / space.cellSize, 1e-6));
    if (load.type == LoadType::Acceleration) {
      Eigen::Vector3f::Map(field.uniform) = (scale * load.acceleration).cast<float>();
    } else {
      Eigen::Vector3f::Map(field.centre) =
          (space.toCells(load.centre) - space.cornerOf(tile)).cast<float>();
      field.strength = static_cast<float>(scale * load.strength);
    }
    return field;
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
    frame.wallForces = wallForces_;
    reactions = reactions_;
    return frame;
  }

  void transferState(Archive& archive) override {
    scene_.store.transferState(archive, team());
    archive(extremes_);
    archive(frameStart_);
    archive(wallImpulses_);
    archive(wallForces_);
    archive(reactions_);
    scattered_.reset();
  }

  Scene scene_;
  Layout layout_;
  double memory_;
  WallBins walls_;
  Grid grid_;
  double acceleration_;
  float restSignalSpeed_ = 0;

  Extremes extremes_;
  double frameStart_ = 0;
  std::vector<Vector3> wallImpulses_;
  std::vector<Vector3> wallForces_;
  std::vector<Vector3> reactions_;

  std::optional<Step> scattered_;  ///< The step for which the tiles hold momenta.
  double sortTime_ = 0;
  std::vector<Extremes> tileExtremes_;
  Eigen::VectorXf blockSpeeds_;
};

}  // namespace

std::unique_ptr<Simulation> simulate(Model model, const Settings& settings) {
  return std::make_unique<PointSimulation>(std::move(model), settings);
}

}  // namespace pm::mpm
