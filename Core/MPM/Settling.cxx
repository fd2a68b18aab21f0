// Dynamic relaxation with kinetic damping (Cundall 1976): the motion is stopped whenever its energy
// peaks. The particles strain but stay in place, so the ground keeps the shape that was given.
#include "Core/MPM/Settling.h"

#include "Core/MPM/MaterialPoints.h"
#include "Core/MPM/Particles/StateSmoothing.h"
#include "Core/Model/Error.h"
#include "Core/Platform/Interruption.h"
#include "Core/Platform/Threads.h"

namespace pm::mpm {
namespace {

class Relaxation final : public Integrator {
 public:
  Relaxation(const Model& still, const SeededPoints& seededPoints, const Settings& settings,
             const Eigen::MatrixXf& states)
      : Integrator(still, settings), scene_(model(), seededPoints, settings, threads(), states) {
    points_ = &add<MaterialPoints>(*this, settings, kernels().mpm.in(model().dimension), scene_,
                                   StepRule{1, std::sqrt(courantNumber / gravity())}, threads());
  }

  struct Outcome {
    double imbalance;  // The mean acceleration that is left, over that of gravity.
    double travel;     // How far the particles would have gone, in cells.
  };

  Outcome relax(double mostTravel, int mostCrossings = 150) {
    constexpr double goodImbalance = 3e-4;
    // These count the looks at the energy, of which sound takes this many to cross the ground.
    constexpr int looksInCrossing = 6;
    const int mostLooks = mostCrossings * looksInCrossing;
    constexpr int longestSwing = 12 * looksInCrossing;
    const double interval = std::max(
        height() / points_->stepRule().restSignalSpeed / looksInCrossing, 8 * longestStep());
    Outcome outcome{HUGE_VAL, 0};
    double lastSpeed = 0;
    for (int look = 0, sinceStop = 0;
         look < mostLooks && outcome.imbalance > goodImbalance && outcome.travel < mostTravel;
         ++look) {
      allowInterruption();
      advanceTo(time() + interval);
      const double speed = meanSpeed();
      outcome.travel += speed * interval;
      outcome.imbalance = sinceStop == 0 ? speed / interval / gravity() : outcome.imbalance;
      if (++sinceStop == longestSwing || speed < lastSpeed) {
        static_cast<Subsystem&>(*points_).scaleVelocities(0);
        sinceStop = 0;
      }
      lastSpeed = sinceStop == 0 ? 0 : speed;
    }
    return outcome;
  }

  // Along gravity, in cells.
  double height() const {
    return boundsOfBodies(model()).sizes().dot(model().gravity.normalized().cwiseAbs()) /
           scene_.space.cellSize;
  }
  Eigen::MatrixXf states() const { return scene_.lawStates(threads()); }

 private:
  double gravity() const { return model().gravity.norm() / scene_.space.cellSize; }

  double meanSpeed() const {
    const Layout layout = scene_.space.layout;
    Vector3 sums = Vector3::Zero();
    for (const Run& run : scene_.store.runs()) {
      for (int slot = run.first; slot < run.first + run.count; ++slot) {
        const double mass = scene_.store.at(layout.massRow(), slot);
        sums[0] += mass;
        for (int a = 0; a < layout.dimension; ++a) {
          sums[1] += mass * std::pow(scene_.store.at(layout.velocityRow() + a, slot), 2);
        }
      }
    }
    ranks().add(sums.data(), 2);
    return std::sqrt(sums[1] / sums[0]);
  }

  StepLimits stepLimits() const override {
    return {courantNumber / points_->stepRule().restSignalSpeed, points_->stableStep()};
  }
  Frame describe(std::vector<Vector3>& /*reactions*/) override {
    return scene_.describe(model(), threads());
  }

  Scene scene_;
  MaterialPoints* points_;
};

}  // namespace

Eigen::MatrixXf settledStates(const Model& model, const SeededPoints& seededPoints,
                              const Settings& settings) {
  if (model.start) {
    throw Error("InitialState Settled and Particle Start both give the first state. Set ",
                "InitialState to Unstressed, or remove Particle Start.");
  }
  bool hasSoil = false;
  for (std::size_t body = 0; body < model.bodies.size(); ++body) {
    hasSoil = hasSoil || seededPoints.laws[body]->has(materials::IsSoil);
    if (seededPoints.laws[body]->isRigid()) {
      throw Error("Body ", body, ": InitialState Settled has no Rigid bodies. Make it a stiff ",
                  "Elastic one or a Particle Wall, or set InitialState to Unstressed.");
    }
  }
  if (model.gravity.isZero(0)) {
    return {};
  }
  const Model still = withGravityAlone(model);
  Settings own = settings;
  own.timeStep = 0;
  own.device = nullptr;
  own.quasiStatic = own.semiImplicit = own.flip = false;
  own.settling = Settling::Elastic;
  Eigen::MatrixXf states;
  Relaxation::Outcome elastic{};
  {
    Relaxation run(still, seededPoints, own, states);
    elastic = run.relax(0.2 * run.height());
    if (!(elastic.imbalance < 0.02 && elastic.travel < 0.2 * run.height())) {
      throw Error("InitialState is Settled, but the bodies fall or flow under their weight. Rest ",
                  "them on walls or supports, with liquids level, or set it to Unstressed.");
    }
    states = run.states();
  }
  if (!hasSoil) {
    return states;
  }
  own.settling = Settling::Plastic;
  // The grid balances a stress that rings beside walls and between layers as well as a smooth one.
  constexpr int smoothings = 6;
  Eigen::MatrixXf yielded = states;
  for (int round = 0; round < smoothings; ++round) {
    smoothSoil(seededPoints, yielded, resolveThreads(settings.threads));
    Relaxation run(still, seededPoints, own, yielded);
    run.relax(elastic.travel, 1);
    yielded = run.states();
  }
  Relaxation run(still, seededPoints, own, yielded);
  return run.relax(elastic.travel).travel < elastic.travel ? run.states() : states;
}

}  // namespace pm::mpm
