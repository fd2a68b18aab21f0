#include "Core/FEA/Ground.h"

#include <iomanip>

#include "Core/FEA/Constraints.h"
#include "Core/FEA/Refinement.h"
#include "Core/FEA/TrialRun.h"

namespace pm::fea {
namespace {

struct Mechanism {
  Points motions;
  double leastSize;
};

// The error of a mechanism, taken as an elastic motion, lies in its shear bands.
template <class Trial>
void refineByTrials(const std::shared_ptr<Scene>& scene, const Physics& physics, int threads,
                    const Trial& trial) {
  const std::vector<double> budgets =
      scene->model.dimension == 2 ? std::vector{2500.0, 5000.0} : std::vector{8000.0};
  for (const double budget : budgets) {
    const double mostNodes = std::min(budget, 2 * scene->mostCorners);
    if (!scene->hasMadeMesh() || static_cast<double>(scene->mesh.nodes.size()) > mostNodes) {
      continue;
    }
    const Mechanism mechanism = trial(builderOf(scene, physics));
    if (const auto next = refinementFor(*scene, constraintsOf(*scene, false), mechanism.motions, {},
                                        mostNodes, mechanism.leastSize)) {
      scene->remesh(next->sizes, threads);
    }
  }
}

}  // namespace

bool hasSoil(const Scene& scene) {
  return std::any_of(scene.seeds.begin(), scene.seeds.end(),
                     [](const Seed& seed) { return seed.type().has(materials::IsSoil); });
}

void requireSoil(const Scene& scene) {
  if (!hasSoil(scene)) {
    throw Error("Strength Reduction needs a body of ",
                materialsThat([](const MaterialType& type) { return type.has(materials::IsSoil); }),
                ". For Metal, set Analysis to Equilibrium, which finds the limit load.");
  }
}

void warnOfSoftening(Scene& scene) {
  for (std::size_t index = 0; index < scene.seeds.size(); ++index) {
    const Body& body = scene.model.bodies[index];
    if (parameterAt(body, "ResidualStrain", placesOn(body.shape), 0).maxCoeff() > 0) {
      scene.warnings.push_back(
          text("Body ", index, " softens, but Strength Reduction takes its peak strength. For a ",
               "safe bound, type the residual values as its Cohesion and FrictionAngle."));
    }
  }
}

double refineAlongSlipSurface(const std::shared_ptr<Scene>& scene, const Physics& physics,
                              const Settings& settings, int threads) {
  double factor = 0;
  refineByTrials(scene, physics, threads, [&](const statics::StructureBuilder& build) {
    const auto run = statics::reduceStrength(scene->model, trialSettings(settings), build, &factor);
    const Frame frame = frameAt(1, *run);
    factor = findArray(frame.history, "FactorOfSafety")(0);
    return Mechanism{pointsOf(findArray(frame.particleArrays, "Mechanism")), 0};
  });
  return factor;
}

void refineAlongShearBands(const std::shared_ptr<Scene>& scene, const Physics& physics,
                           const Settings& settings, int threads) try {
  constexpr int frames = 5;
  Physics small;
  small.yields = small.touches = true;
  refineByTrials(scene, small, threads, [&](const statics::StructureBuilder& build) {
    const auto run = statics::settle(scene->model, trialSettings(settings), build);
    Eigen::MatrixXd moved = findArray(run->frame().particleArrays, "Displacement");
    Mechanism most{pointsOf(moved), 0};
    // That of the frame in which the ground has gone farthest.
    for (int number = 1; number <= frames; ++number) {
      const Frame frame = frameAt(1.0 * number / frames, *run);
      const Eigen::MatrixXd& now = findArray(frame.particleArrays, "Displacement");
      if (now.norm() > moved.norm()) {
        // Elements smaller than their motion would be crushed.
        const double reach = frame.failure.empty() ? now.colwise().norm().maxCoeff() : 0;
        most = {pointsOf(now - moved), physics.isLinear ? 0 : reach / 2};
        moved = now;
      }
    }
    return most;
  });
} catch (const Error&) {
  // The run itself will tell why there is no equilibrium.
}

Prestress prestressOf(const std::shared_ptr<Scene>& scene, const Physics& physics,
                      const Settings& settings) {
  Physics small = physics;
  small.isLinear = true;
  const statics::Structure* structure = nullptr;
  const auto run = statics::settle(withGravityAlone(scene->model), trialSettings(settings),
                                   [&](const Model& /*same*/, int threads) {
                                     auto built = structureOf(scene, small, threads);
                                     structure = built.get();
                                     return built;
                                   });
  const Frame frame = about("InitialState Settled", [&] { return frameAt(1, *run); });
  if (!frame.failure.empty()) {
    throw Error(std::setprecision(3), "InitialState is Settled, but the model collapses under ",
                findArray(frame.history, "LoadFactor")(0), " of its weight. Set Analysis to ",
                "Strength Reduction for its factor of safety, or use MPM Solver to see it slide.");
  }
  return {restingStatesOf(*structure, pointsOf(findArray(frame.particleArrays, "Displacement")),
                          physics.isLinear),
          frame.wallForces};
}

}  // namespace pm::fea
