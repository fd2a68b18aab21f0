#include "Core/Implicit/Simulations.h"

#include "Core/Implicit/Analysis.h"
#include "Core/Implicit/Memory.h"
#include "Core/Model/Error.h"

namespace pm::statics {
namespace {

template <int D>
class ImplicitSimulation final : public Simulation {
 public:
  template <class Choose>
  ImplicitSimulation(Model given, const RunSettings& settings, const StructureBuilder& build,
                     const Choose& choose)
      : Simulation(std::move(given), settings),
        problem_(model(), build(model(), threads()), threads()) {
    problem_.tolerance = settings.tolerance;
    problem_.memory = settings.memory;
    problem_.moveWalls = [this](double time) {
      moveWalls(time);
      std::vector<Eigen::Isometry3d> poses;
      for (const MovingWall& wall : walls()) {
        poses.push_back(wall.pose());
      }
      return poses;
    };
    const Particles& nodes = problem_.structure->nodes();
    noteSeeding(GlobalIds(), nodes.count(), [&](int node) {
      return ParticleFacts{nodes.restPositions[node], nodes.masses[node], 0, 0, nodes.bodies[node]};
    });
    analysis_ = choose(problem_, threads());
    passOnWarnings();
  }

 private:
  Analysis::Clock clock() const { return {time(), lastStep(), threads()}; }

  void passOnWarnings() {
    for (const auto* warnings : {&problem_.structure->warnings, &analysis_->warnings}) {
      for (const std::string& warning : *warnings) {
        warn(warning);
      }
    }
  }

  double workingBytes() const override {
    const double tangent = problem_.assembly.tangentBytes();
    return analysis_->factors ? 2 * tangent + 1.4 * analysis_->factors->bytes()
                              : solverBytes(tangent, problem_.displacements.size(),
                                            problem_.assembly.refinement().rowCount() > 0, D);
  }

  StepLimits stepLimits() const override { return {HUGE_VAL, HUGE_VAL}; }

  Step step(double end) override {
    const auto [arrival, isCounted] = analysis_->iterate(clock(), end);
    return {arrival > time() ? arrival - time() : lastStep(), arrival, arrival == end, isCounted};
  }

  Frame describe(std::vector<Vector3>& reactions) override {
    reactions = problem_.reactionsBySupport();
    Frame frame = analysis_->describe(clock());
    passOnWarnings();
    return frame;
  }

  void transferState(const Archive& archive) override {
    problem_.transferState(archive);
    analysis_->transferState(archive);
  }

  void writeInputDeck(std::ostream& deck) const override {
    const auto& write = problem_.structure->writeInputDeck;
    write ? write(deck) : Simulation::writeInputDeck(deck);
  }

  Problem<D> problem_;
  std::unique_ptr<Analysis> analysis_;
};

template <class Choose>
std::unique_ptr<Simulation> simulationOf(Model model, RunSettings settings,
                                         const StructureBuilder& build, bool isTimed,
                                         const Choose& choose) {
  settings.timeStep = isTimed ? settings.timeStep : 0;
  if (model.start) {
    throw Error(isTimed ? "FEA Solver cannot go on from another run. "
                        : "An equilibrium or a mode does not depend on where it starts. ",
                "Remove Particle Start from Input, or run DEM Solver or MPM Solver with Analysis ",
                "Dynamic.");
  }
  if (model.dimension == 2) {
    return std::make_unique<ImplicitSimulation<2>>(std::move(model), settings, build, choose);
  }
  return std::make_unique<ImplicitSimulation<3>>(std::move(model), settings, build, choose);
}

}  // namespace

std::unique_ptr<Simulation> settle(Model model, const RunSettings& settings,
                                   const StructureBuilder& build) {
  if (!(settings.tolerance >= 1e-14 && settings.tolerance <= 0.1)) {
    throw Error("Tolerance is ", settings.tolerance, ". It must be from 1e-14 to 0.1.");
  }
  return simulationOf(std::move(model), settings, build, false, [](auto& problem, int /*threads*/) {
    const Structure& structure = *problem.structure;
    return structure.hasHistory() || structure.canTouch() ? loadPath(problem)
                                                          : elasticEquilibrium(problem);
  });
}

std::unique_ptr<Simulation> reduceStrength(Model model, const RunSettings& settings,
                                           const StructureBuilder& build, const double* expected) {
  return simulationOf(
      std::move(model), settings, build, false,
      [&](auto& problem, int /*threads*/) { return strengthReduction(problem, *expected); });
}

std::unique_ptr<Simulation> setInMotion(Model model, const RunSettings& settings,
                                        const StructureBuilder& build) {
  return simulationOf(std::move(model), settings, build, true, [&](auto& problem, int /*threads*/) {
    return implicitMotion(problem, settings.timeStep);
  });
}

std::unique_ptr<Simulation> findModes(Model model, const RunSettings& settings,
                                      const StructureBuilder& build, ModeKind kind, int count) {
  return simulationOf(std::move(model), settings, build, false, [&](auto& problem, int threads) {
    return eigenmodes(problem, kind, count, threads);
  });
}

}  // namespace pm::statics
