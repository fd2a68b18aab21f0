#include "Core/FEA/Solver.h"

#include <algorithm>
#include <iomanip>

#include "Core/FEA/ContactPairs.h"
#include "Core/FEA/Ground.h"
#include "Core/FEA/InputDeck.h"
#include "Core/FEA/LinearTrial.h"
#include "Core/FEA/MeshStructure.h"
#include "Core/FEA/Refinement.h"
#include "Core/FEA/TrialRun.h"
#include "Core/Implicit/Knots.h"

namespace pm::fea {
namespace {

// So that a run takes about a minute on one core.
double affordableNodes(const Scene& scene, Analysis analysis) {
  const bool isFlat = scene.model.dimension == 2;
  const bool yields = std::any_of(scene.seeds.begin(), scene.seeds.end(), [](const Seed& seed) {
    return seed.type().has(materials::Yields);
  });
  const double wanted = analysis == Analysis::Dynamic                                 ? 6000
                        : analysis == Analysis::Buckling || yields || canTouch(scene) ? 25000
                                                                                      : 70000;
  return std::min(wanted, (isFlat ? 2 : 4) * scene.mostCorners);
}

struct Trial {
  Points displacements;
  std::vector<double> sizes;  // That contact asks for.
};

// The most strained of a few states with contact. The run itself will tell why there is none.
std::optional<Trial> contactTrial(const std::shared_ptr<Scene>& scene,
                                  const Settings& settings) try {
  constexpr int frames = 4;
  Physics physics;
  physics.touches = true;
  RunSettings rough = trialSettings(settings);
  rough.tolerance = 1e-4;
  const auto run = statics::settle(scene->model, rough, builderOf(scene, physics));
  const std::vector<double> knots = statics::knotsOf(scene->model);
  const bool hasSchedules =
      std::any_of(knots.begin(), knots.end(), [](double time) { return time > 0 && time < 1; });
  std::optional<Frame> most;
  for (int number = hasSchedules ? 1 : frames; number <= frames; ++number) {
    const auto energyOf = [](const Frame& frame) {
      return findArray(frame.history, "ElasticEnergy")(0);
    };
    if (Frame frame = frameAt(1.0 * number / frames, *run);
        !most || energyOf(frame) > energyOf(*most)) {
      most = std::move(frame);
    }
  }
  return Trial{
      pointsOf(findArray(most->particleArrays, "Displacement")),
      ContactPairs(*scene, true, 1).sizesFor(findArray(most->particleArrays, "ContactPressure"))};
} catch (const Error&) {
  return std::nullopt;
}

std::optional<std::string> coarseFacetWarning(const Scene& scene,
                                              const std::vector<double>& wanted) {
  for (std::size_t node = 0; node < wanted.size(); ++node) {
    if (const double width = scene.sizes[node].facetWidth; width > 6 * wanted[node]) {
      const int body = scene.nodeBodies[node];
      return text(std::setprecision(2), "Body ", body, " touches at ",
                  scene.model.bodies[body].shape.nameOf(scene.mesh.nodes[node]),
                  " over only a few of its facets, so ContactPressure is not that of a smooth ",
                  "surface. Give it facets narrower than ", wanted[node], " there.");
    }
  }
  return std::nullopt;
}

// Each round solves the elastic problem, which shows where the stress is whatever the load steps.
void refine(const std::shared_ptr<Scene>& scene, const Settings& settings, int threads) {
  const bool touches = settings.analysis == Analysis::Equilibrium && canTouch(*scene);
  const double mostNodes = affordableNodes(*scene, settings.analysis);
  for (int round = 0; scene->hasMadeMesh() && round < (touches ? 6 : 4) &&
                      static_cast<double>(scene->mesh.nodes.size()) < mostNodes;
       ++round) {
    const std::unique_ptr<const statics::Structure> linear = structureOf(scene, {}, threads);
    std::optional<Trial> trial;
    if (touches) {
      trial = contactTrial(scene, settings);
    } else if (std::optional<Points> moved = solveLinearTrial(*linear, scene->model, threads)) {
      trial = {std::move(*moved), {}};
    }
    const std::optional<Refinement> next =
        trial ? refinementFor(*scene, linear->constraints(), trial->displacements, trial->sizes,
                              mostNodes)
              : std::nullopt;
    const auto warning = trial ? coarseFacetWarning(*scene, trial->sizes) : std::nullopt;
    if (next) {
      scene->remesh(next->sizes, threads);
    }
    if (warning) {
      scene->warnings.push_back(*warning);
    }
    if (!next || (next->isLast && !touches)) {
      return;
    }
  }
}

Physics physicsFor(const Model& model, const Settings& settings) {
  Physics physics;
  if (settings.analysis == Analysis::Modes || settings.analysis == Analysis::Buckling) {
    physics.pressureFollows = settings.analysis == Analysis::Buckling;
    physics.isJudged = false;
    return physics;
  }
  physics.reducesStrength = settings.analysis == Analysis::StrengthReduction;
  physics.isLinear = !settings.largeDeflection || physics.reducesStrength;
  physics.pressureFollows = !physics.isLinear && model.seedingRules == SeedingRules::Current;
  physics.yields = physics.touches = true;
  return physics;
}

}  // namespace

std::unique_ptr<Simulation> simulate(Model model, const Settings& settings) {
  double expectedFactor = 0;
  const auto build = [&](const Model& checked, int threads) {
    const auto scene = std::make_shared<Scene>(checked, settings, threads);
    Physics physics = physicsFor(checked, settings);
    if (physics.reducesStrength) {
      requireSoil(*scene);
      expectedFactor =
          settings.elementSize == 0 ? refineAlongSlipSurface(scene, physics, settings, threads) : 0;
    } else if (settings.elementSize == 0 && settings.analysis == Analysis::Equilibrium &&
               hasSoil(*scene)) {
      refineAlongShearBands(scene, physics, settings, threads);
    } else if (settings.elementSize == 0 && checked.seedingRules == SeedingRules::Current &&
               settings.analysis != Analysis::Modes) {
      refine(scene, settings, threads);
    }
    if (settings.seededModel != nullptr && !settings.seededModel->isReading()) {
      scene->transferSeeding(*settings.seededModel);
    }
    if (physics.reducesStrength) {
      warnOfSoftening(*scene);
    } else if (settings.isSettled) {
      physics.prestress = prestressOf(scene, physics, settings);
    }
    std::unique_ptr<statics::Structure> structure = structureOf(scene, physics, threads);
    structure->writeInputDeck = [scene, settings, &own = *structure](std::ostream& deck) {
      writeInputDeck(*scene, own, settings, deck);
    };
    return structure;
  };
  switch (settings.analysis) {
    case Analysis::Dynamic:
      return statics::setInMotion(std::move(model), settings, build);
    case Analysis::StrengthReduction:
      return statics::reduceStrength(std::move(model), settings, build, &expectedFactor);
    case Analysis::Modes:
      return statics::findModes(std::move(model), settings, build, statics::ModeKind::Vibration,
                                settings.modeCount);
    case Analysis::Buckling:
      return statics::findModes(std::move(model), settings, build, statics::ModeKind::Buckling,
                                settings.modeCount);
    default:
      return statics::settle(std::move(model), settings, build);
  }
}

}  // namespace pm::fea
