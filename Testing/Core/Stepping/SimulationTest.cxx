#include <gmock/gmock.h>

#include "Testing/Core/Scenes.h"

// What holds for both solvers.
namespace pm::test {
namespace {

using testing::HasSubstr;
using testing::IsEmpty;

class Solver : public testing::TestWithParam<std::tuple<bool, int>> {
 protected:
  static bool isLattice() { return std::get<0>(GetParam()); }
  static int dimension() { return std::get<1>(GetParam()); }

  static std::unique_ptr<Simulation> start(const Model& model, double spacing,
                                           const RunSettings& run = {}) {
    return isLattice() ? dem::simulate(model, {run, spacing, 0.05})
                       : mpm::simulate(model, {run, 2 * spacing});
  }

  static Model block() {
    return modelOf(dimension(),
                   {solidBody(boxFacets({0, 0, 0}, {1, 0.5, dimension() == 3 ? 0.5 : 0}),
                              elastic(1e5, 0.4, 100))});
  }

  // Uses every feature that the solver has.
  static Model busyScene() {
    Model model = block();
    model.gravity = {0, -10, 0};
    model.supports.emplace_back().targets = upTo(0);
    model.supports[0].displacement = {0.3, 0, 0};
    model.loads.resize(2);
    model.loads[0].targets = from(1);
    model.loads[0].force = {0, 50, 0};
    model.loads[1].targets = from(0.5);
    model.loads[1].type = LoadType::Attractor;
    model.loads[1].strength = 20;
    if (!isLattice()) {
      for (const Material& material : {snow(), liquid(1e5, 1, 1000)}) {
        const Vector3 low(0.7 + 0.5 * static_cast<double>(model.bodies.size()), 0, 0);
        model.bodies.push_back(
            solidBody(boxFacets(low, low + Vector3(0.3, 0.3, 0.3 * (dimension() - 2))), material));
        model.bodies.back().velocity = {1, -4, 0};
      }
      Wall& wall = model.walls.emplace_back();
      wall.facets = boxFacets({-1, -0.05, 2.0 - dimension()}, {3, 2, dimension() - 2.0});
      wall.friction = 0.3;
      wall.angularVelocity = {0, 0, 0.2};
    }
    return model;
  }
};

void expectRepeatable(const std::function<std::unique_ptr<Simulation>(int threads)>& start) {
  const auto plain = start(1);
  plain->advanceTo(0.02);
  const Frame expected = frameAt(*plain, 0.06);

  const auto eventful = start(2);
  eventful->advanceTo(0.02);
  const Checkpoint checkpoint = eventful->save();
  while (!eventful->advanceTo(0.06, [] { return false; })) {
  }
  EXPECT_THAT(differences(expected, eventful->frame()), IsEmpty());

  eventful->advanceTo(0.08, [] { return false; });
  eventful->restore(checkpoint);
  eventful->setThreads(3);
  EXPECT_THAT(differences(expected, frameAt(*eventful, 0.06)), IsEmpty());
}

TEST_P(Solver, FramesDoNotDependOnThreadsPausesOrCheckpoints) {
  expectRepeatable([](int threads) {
    return start(busyScene(), dimension() == 2 ? 0.008 : 0.03, {0, threads});
  });
}

// All materials crash together, about a blade that turns among them.
Model heapOfEverything(int dimension, bool hasRigid) {
  const double deep = dimension - 2;
  const Material stone = hasRigid ? rigid(1e7, 0) : elastic(1e6, 0.3, 1000);
  Model model = modelOf(dimension, {});
  for (const Material& material : {sand(), liquid(1e5, 1, 1000), brittle(1e6, 2e4), stone, metal(),
                                   snow(), elastic(1e5, 0.3, 500), stone}) {
    const std::div_t place = std::div(static_cast<int>(model.bodies.size()), 4);
    const Vector3 low(0.21 * place.rem, 0.21 * place.quot, 0);
    model.bodies.push_back(
        solidBody(boxFacets(low, low + Vector3(0.2, 0.2, 0.1 * deep)), material));
    model.bodies.back().velocity = {1.5 - place.rem, -3, 0};
  }
  model.walls.resize(2);
  model.walls[0].facets = boxFacets({-1, -0.01, -deep}, {2, 2, deep});
  model.walls[1].facets = {dimension == 2
                               ? segment({0.205, -1, 0}, {0.205, 0.15, 0})
                               : Facet{{{0.205, 0.2, 0}, {0.205, 0, -1}, {0.205, 0, 1}}}};
  model.walls[1].angularVelocity.z() = 2;
  return model;
}

TEST(MixedMaterialPoints, FramesDoNotDependOnThreadsPausesOrCheckpoints) {
  for (int scheme = 0; scheme < 6; ++scheme) {
    SCOPED_TRACE(scheme);
    const int dimension = 2 + scheme % 2;
    mpm::Settings settings = mpmSettings(dimension == 2 ? 0.0125 : 0.04);
    settings.cubic = settings.flip = settings.rasterisedVolumes = scheme / 2 == 1;
    settings.semiImplicit = scheme / 2 == 2;
    expectRepeatable([&](int threads) {
      settings.threads = threads;
      return mpm::simulate(heapOfEverything(dimension, !settings.semiImplicit), settings);
    });
  }
}

TEST_P(Solver, EveryKernelSetGivesTheSameResult) {
  std::vector<Eigen::MatrixXd> results;
  for (const KernelSet& kernels : supportedKernelSets()) {
    RunSettings run;
    run.kernels = &kernels;
    results.push_back(values(frameAt(*start(busyScene(), 0.1, run), 0.05), "Displacement"));
    EXPECT_TRUE(results.back().isApprox(results.front(), isLattice() ? 1e-10 : 1e-4))
        << kernels.name;
  }
  EXPECT_GT(results.front().cwiseAbs().maxCoeff(), 0.01);
}

TEST_P(Solver, ACheckpointGoesOnWithAnyKernelSet) {
  const auto first = start(busyScene(), 0.1);
  first->advanceTo(0.03);
  const Checkpoint checkpoint = first->save();
  const Eigen::MatrixXd expected = values(frameAt(*first, 0.05), "Displacement");
  for (const KernelSet& kernels : supportedKernelSets()) {
    RunSettings run;
    run.kernels = &kernels;
    const auto second = start(busyScene(), 0.1, run);
    second->restore(checkpoint);
    EXPECT_TRUE(values(frameAt(*second, 0.05), "Displacement")
                    .isApprox(expected, isLattice() ? 1e-10 : 1e-4))
        << kernels.name;
  }
}

TEST_P(Solver, LoadsGiveTheImpulseOfTheirSchedules) {
  Model model = block();
  model.gravity = {0, -2, 0};
  model.loads.resize(3);
  model.loads[0].targets = {{}};  // It must not turn the block, and with it the pressure.
  model.loads[0].force = {0, 30, 0};
  model.loads[0].schedule = Schedule({0, 0, 0.1, 1, 0.2, 0});
  model.loads[1].targets = upTo(0);
  model.loads[1].type = LoadType::Pressure;
  model.loads[1].pressure = 40;
  model.loads[2].targets = {{}};
  model.loads[2].type = LoadType::Acceleration;
  model.loads[2].acceleration = {3, 0, 0};
  model.loads[2].schedule = Schedule({0, 0, 0.1, 2, 0.2, 0});
  const Frame frame = frameAt(*start(model, 0.05), 0.3);
  const double mass = total(frame, "Mass");
  const double face = dimension() == 2 ? 0.5 : 0.25;
  const Vector3 expected(40 * face * 0.3 + mass * 3 * 0.2, 30 * 0.1 - mass * 2 * 0.3, 0);
  EXPECT_TRUE(totalVector(frame, "Momentum").isApprox(expected, 1e-3));
}

TEST_P(Solver, AttractorPullsByItsFormula) {
  Model model = block();
  Load& load = model.loads.emplace_back();
  load.targets = {{}};
  load.type = LoadType::Attractor;
  load.centre = {0.8, 1, 0};
  load.strength = 100;
  load.softening = 0.3;
  const auto run = start(model, 0.05);
  const Frame first = run->frame();
  Vector3 force = Vector3::Zero();
  for (Eigen::Index id = 0; id < first.positions.cols(); ++id) {
    const Vector3 way = load.centre - first.positions.col(id);
    force += values(first, "Mass")(id) * 100 * way / (0.3 + way.norm());
  }
  EXPECT_TRUE(totalVector(frameAt(*run, 0.002), "Momentum").isApprox(0.002 * force, 1e-3));
}

TEST_P(Solver, SupportCarriesTheBodyAlongItsPath) {
  Model model = block();
  model.supports.emplace_back().targets = {{}};
  model.supports[0].fixedAxes = {true, false, false};
  model.supports[0].displacement = {2, 0, 0};
  model.bodies[0].velocity.y() = -1;
  const Frame frame = frameAt(*start(model, 0.05), 0.5);
  const Eigen::Matrix3Xd moved = values(frame, "Displacement");
  EXPECT_LT((moved.colwise() - Vector3(1, -0.5, 0)).cwiseAbs().maxCoeff(), 1e-3);
}

TEST_P(Solver, NamesWhatIsWrong) {
  const auto errorWith = [](const std::function<void(Model&)>& spoil, double timeStep = 0) {
    Model model = block();
    model.bodies[0].angularVelocity.z() = 1;
    spoil(model);
    return errorOf([&] { frameAt(*start(model, 0.1, {timeStep}), 5); });
  };
  const auto withParameter = [](const char* name, double value) {
    return [=](Model& model) { model.bodies[0].material.parameters[name] = value; };
  };
  EXPECT_THAT(errorWith(withParameter("YoungsModulus", -1)),
              HasSubstr("Body 0: YoungsModulus is -1"));
  EXPECT_THAT(errorWith(withParameter("PoissonsRatio", 0.5)), HasSubstr("below 0.5"));
  EXPECT_THAT(errorWith(withParameter("Density", NAN)), HasSubstr("Density is nan"));
  EXPECT_THAT(errorWith(withParameter("YoungsModulus", 1e25)), HasSubstr("Lower FrameInterval"));
  EXPECT_THAT(errorWith([](Model& model) { model.bodies[0].shape = {}; }), HasSubstr("empty"));
  EXPECT_THAT(errorWith([](Model& model) { model.bodies[0].material.name = "Wood"; }),
              HasSubstr("Solver has no material Wood"));
  EXPECT_THAT(errorWith([](Model& model) { model.supports.emplace_back().targets = from(1.1); }),
              HasSubstr("Support 0: Its Region selects nothing"));
  EXPECT_THAT(errorWith([](Model& model) { model.gravity.y() = 1e20; }),
              HasSubstr("lower the loads"));
  EXPECT_THAT(errorWith([](Model&) {}, 0.05), HasSubstr("lower TimeStep"));
}

INSTANTIATE_TEST_SUITE_P(Both, Solver, testing::Combine(testing::Bool(), testing::Values(2, 3)),
                         [](const auto& entry) {
                           return (std::get<0>(entry.param) ? "DEM" : "MPM") +
                                  std::to_string(std::get<1>(entry.param));
                         });

}  // namespace
}  // namespace pm::test
