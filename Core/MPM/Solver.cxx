#include "Core/MPM/Solver.h"

#include <cmath>
#include <iomanip>
#include <utility>

#include "Core/Implicit/Simulations.h"
#include "Core/MPM/MaterialPoints.h"
#include "Core/MPM/Settling.h"
#include "Core/MPM/Statics/GridStructure.h"
#include "Core/Model/Error.h"
#include "Core/Seeding/Streams.h"

namespace pm::mpm {
namespace {

// How many explicit steps a semi-implicit one spans.
constexpr double implicitStride = 10;

// Cells that a rigid body may move in a step, and that it may fall in one from rest.
constexpr double rigidTravel = 0.1;
constexpr double rigidFall = 0.001;

class PointSimulation final : public Integrator {
 public:
  PointSimulation(Model problem, const Settings& settings)
      : Integrator(std::move(problem), settings),
        scene_(sceneOf(settings)),
        acceleration_((fieldAcceleration() + scene_.constraints.peakAcceleration()) /
                      scene_.space.cellSize) {
    noteSeeding(scene_.globalIds, scene_.particles.count(),
                [&](int index) { return scene_.particles.factsOf(index); });
    for (const std::string& warning : scene_.warnings) {
      warn(warning);
    }
    if (settings.device != nullptr) {
      refuseRings(model(), "Device CUDA", "Set Device to CPU.");
      if (scene_.isOpen()) {
        throw Error("Device CUDA takes no Particle Start from which an Outlet has removed ",
                    "particles. Set Device to CPU.");
      }
    }
    if (settings.semiImplicit) {
      refuseStreams(model(), "Integration Semi-implicit");
      refuseRings(model(), "Integration Semi-implicit", "Choose Explicit.");
      checkForImplicit();
    }
    points_ = &add<MaterialPoints>(*this, settings, kernels().mpm.in(model().dimension), scene_,
                                   StepRule{settings.semiImplicit ? implicitStride : 1,
                                            std::sqrt(courantNumber / acceleration_)},
                                   threads());
    const double restSignalSpeed = points_->stepRule().restSignalSpeed;
    if (!settings.semiImplicit && typedStep() * restSignalSpeed > 1) {
      warn(text(std::setprecision(3), "TimeStep ", typedStep(),
                " lets sound cross over a cell in a ", "step, which is unstable. Lower it to ",
                courantNumber / restSignalSpeed, ", or set it to 0 for automatic."));
    }
  }

 private:
  double workingBytes() const override { return bytesToCome_; }

  Scene sceneOf(const Settings& settings) {
    const SeededPoints seeded(model(), settings, peakBytesPerParticle, threads());
    const double spacing =
        seeded.space.cellSize / particlesAlongCell(settings.particlesPerCell, model().dimension);
    // It is a guess, and must leave the cache some room.
    bytesToCome_ = std::min(
        peakBytesPerParticle * particlesToCome(model(), seeded.seeds, spacing) / ranks().count(),
        settings.memory / 2);
    const std::vector<Body>& bodies = model().bodies;
    const bool hasGround = std::any_of(bodies.begin(), bodies.end(), [](const Body& body) {
      return !body.insertion.addsMaterial();
    });
    return {model(), seeded, settings, threads(),
            settings.isSettled && hasGround ? settledStates(givenModel(), seeded, settings)
                                            : Eigen::MatrixXf()};
  }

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

  StepLimits stepLimits() const override {
    const double restSignalSpeed = points_->stepRule().restSignalSpeed;
    double step = points_->stableStep();
    if (!scene_.rigidBodies.isEmpty()) {
      step = std::min(
          {step, rigidTravel / (scene_.rigidBodies.topSpeed() + points_->stepRule().wallSpeed),
           std::sqrt(2 * rigidFall / acceleration_)});
    }
    return {restSignalSpeed > 0 ? courantNumber / restSignalSpeed : 0, step};
  }

  Frame describe(std::vector<Vector3>& reactions) override {
    Frame frame = scene_.describe(model(), threads());
    frame.wallForces = ranks().sums(points_->wallForces());
    frame.kernel = {scene_.space.cellSize, scene_.space.spline.width};
    if (const Throughflow* flow = points_->throughflow()) {
      flow->describe(elapsed(), frame);
    }
    noteSupportDisplacements(frame);
    reactions = ranks().sums(points_->reactions());
    return frame;
  }

  std::vector<Array> describeFacets() override {
    const WallTractions* tractions = points_->tractions();
    return tractions != nullptr ? tractions->describe(ranks(), threads()) : std::vector<Array>();
  }

  void transferState(const Archive& archive) override {
    Integrator::transferState(archive);
    scene_.transferState(archive, threads());
  }

  double bytesToCome_ = 0;
  Scene scene_;
  double acceleration_;
  const MaterialPoints* points_;
};

}  // namespace

std::unique_ptr<Simulation> simulate(Model model, const Settings& settings) {
  refuseBulkHandling(model, "MPM Solver");
  if (settings.device != nullptr && (settings.equilibrium || settings.semiImplicit)) {
    throw Error("Device CUDA has no ", settings.equilibrium ? "Equilibrium" : "Semi-implicit steps",
                ". Set Device to CPU.");
  }
  if (settings.device != nullptr || settings.equilibrium) {
    refuseWaterTable(model, settings.equilibrium ? "MPM Solver's Equilibrium" : "Device CUDA");
  }
  if (settings.device != nullptr) {
    refuseCopiesAndOutlets(model, "MPM Solver with Device CUDA");
  }
  if (model.waterTable && settings.quasiStatic && !settings.isSettled) {
    throw Error("In a Quasi-static run a Particle Water Table needs ground that already bears its ",
                "weight. Set InitialState to Settled.");
  }
  if (settings.equilibrium && settings.isSettled) {
    throw Error("MPM Solver's Equilibrium has no InitialState Settled. Set it to Unstressed, or ",
                "use FEA Solver.");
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
