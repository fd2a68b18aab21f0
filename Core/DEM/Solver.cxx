#include "Core/DEM/Solver.h"

#include "Core/DEM/Contact/Interactions.h"
#include "Core/DEM/Control/CellStrain.h"
#include "Core/DEM/Control/ServoWalls.h"
#include "Core/DEM/Grains/LooseBody.h"
#include "Core/DEM/Grains/StiffnessAdvice.h"
#include "Core/DEM/Lattice/LatticeStructure.h"
#include "Core/DEM/Report.h"
#include "Core/DEM/Subsystems.h"
#include "Core/Implicit/Simulations.h"
#include "Core/Implicit/Vibration.h"
#include "Core/Model/Error.h"

namespace pm::dem {
namespace {

class DynamicSimulation final : public Integrator {
 public:
  DynamicSimulation(Model problem, const Settings& settings)
      : Integrator(std::move(problem), settings, Grains::AreSpheres),
        scene_(std::make_shared<Scene>(model(), settings, threads())),
        particles_(model(), walls(), *scene_, kernels(), dragFor(settings), threads()),
        system_{model(), *scene_, particles_, cpuSteps(model(), *scene_, particles_)} {
    const Particles& seeded = scene_->network.particles;
    noteSeeding(scene_->globalIds, seeded.count(), [&](int id) {
      return ParticleFacts{seeded.restPositions[id], seeded.masses[id], seeded.volumes[id],
                           seeded.radii[id], seeded.bodies[id]};
    });
    for (const std::string& warning : scene_->warnings) {
      warn(warning);
    }
    requireContactLaws(model());
    if (const auto advice = adviceOnStiffness(model(), *scene_);
        advice && typedStep() == 0 && !settings.quasiStatic) {
      warn(*advice);
    }
    if (std::any_of(model().walls.begin(), model().walls.end(),
                    [](const Wall& wall) { return wall.servo.has_value(); })) {
      add<ServoWalls>(system_, wallsToSteer());
    }
    if (model().domain) {
      cellStrain_ = &add<CellStrain>(system_);
    }
    if (particles_.lattices) {
      add<LatticeMotion>(system_);
    }
    add<ClumpMotion>(system_);
    add<SphereMotion>(system_);
    add<InflowAndOutflow>(system_, *this);
    wallReactions_ = &add<WallReactions>(system_);
    control_ = &add<StepControl>(system_, *this, fieldAcceleration(), typedStep() > 0);
    findFirstForces();
    if (model().start) {
      particles_.contactSystem.resumeLoads(*model().start, threads());
      findFirstForces();
      std::vector<Vector3> reactions;
      const Frame first = report(model(), *scene_, particles_, {}, {0, 0, threads()}, reactions);
      particles_.carry(ranks().isFirst() ? findArray(first.history, "EnergyError")(0) : 0);
    }
    if (settings.device != nullptr) {
      system_.steps = deviceSteps(*settings.device, model(), *scene_, particles_);
    }
  }

 private:
  // The slowest vibration takes the whole body, so the first rank finds it alone.
  double dragFor(Settings settings) const {
    if (settings.globalDamping == 0 || !ranks().isFirst()) {
      return ranks().sum(0.0);
    }
    settings.ranks = {};
    settings.seededModel = nullptr;
    const auto whole =
        ranks().areSeveral() ? std::make_shared<Scene>(model(), settings, threads()) : scene_;
    const int dimension = model().dimension;
    return ranks().sum(
        2 * settings.globalDamping *
        statics::lowestFrequency(*structureOf(whole, dimension), dimension, threads()));
  }

  StepLimits stepLimits() const override {
    const double step = control_->limit().step;
    return {scene_->hasOnlyLattices() ? control_->bondStep() : step, step};
  }

  Frame describe(std::vector<Vector3>& reactions) override {
    system_.steps->fetch();
    Work work = system_.work;
    if (particles_.lattices) {
      particles_.lattices->refreshMargin();
      work.external += particles_.lattices->uncountedWork(elapsed(), lastStep());
    }
    Frame frame =
        report(model(), *scene_, particles_, work, {elapsed(), lastStep(), threads()}, reactions);
    const StepLimit governing = stepsTaken() > 0 ? control_->lastLimit() : control_->limit();
    frame.history.push_back({"GoverningBody", single(governing.body)});
    frame.history.push_back({"GoverningLimit", single(static_cast<double>(governing.kind))});
    noteSupportDisplacements(frame);
    if (cellStrain_ != nullptr) {
      cellStrain_->describe(frame);
    }
    const std::vector<double> worn = particles_.contactSystem.facetLoads().wornVolumes(ranks());
    for (std::size_t i = 0; i < model().walls.size(); ++i) {
      const WallLoad mean = wallReactions_->meanOn(i);
      frame.wallForces.push_back(ranks().sum(mean.force));
      frame.history.push_back({text("Wall", i, "Torque"), ranks().sum(mean.torque)});
      frame.history.push_back({text("Wall", i, "WornVolume"), single(worn[i])});
    }
    return frame;
  }

  std::vector<Array> describeFacets() override {
    return particles_.contactSystem.facetLoads().describe(wallReactions_->duration(), ranks());
  }

  void transferState(const Archive& archive) override {
    Integrator::transferState(archive);
    archive.totals("Work")("", system_.work);
    if (archive.isReading()) {
      system_.steps->discard();
      particles_.restore(archive, threads());
    } else {
      system_.steps->fetch();
      particles_.save(archive);
    }
  }

  std::shared_ptr<Scene> scene_;
  ParticleSet particles_;
  System system_;
  const WallReactions* wallReactions_;
  const StepControl* control_;
  const CellStrain* cellStrain_ = nullptr;
};

}  // namespace

std::unique_ptr<Simulation> simulate(Model model, const Settings& settings) {
  if (settings.equilibrium && settings.device != nullptr) {
    throw Error("Device CUDA has no Equilibrium and no Modes. Set Device to CPU.");
  }
  refuseWaterTable(model, "DEM Solver");
  refuseStreams(model, "DEM Solver");
  if (!model.bodies.empty()) {
    refuseRings(model, "DEM Solver", "Use FEA Solver or MPM Solver, or model the body in 3D.");
  }
  const auto build = [&](const Model& checked, int threads) {
    return structureOf(std::make_shared<Scene>(checked, settings, threads), checked.dimension);
  };
  if (settings.modeCount != 0) {
    return statics::findModes(std::move(model), settings, build, statics::ModeKind::Vibration,
                              settings.modeCount);
  }
  if (settings.equilibrium) {
    return statics::settle(std::move(model), settings, build);
  }
  chooseServoSpeeds(model);
  stiffenDeepSand(model, settings.linearContact);
  return std::make_unique<DynamicSimulation>(std::move(model), settings);
}

}  // namespace pm::dem
