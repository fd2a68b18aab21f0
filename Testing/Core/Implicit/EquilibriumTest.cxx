#include <gmock/gmock.h>

#include <random>

#include "Testing/Core/Scenes.h"

namespace pm::test {
namespace {

using testing::HasSubstr;

class Equilibrium : public testing::TestWithParam<std::string> {
 protected:
  // Quadratic elements get by with three times the lattice's spacing.
  static std::unique_ptr<Simulation> start(const Model& model, double spacing, int threads = 0) {
    dem::Settings lattice = equilibriumSettings(spacing);
    fea::Settings mesh = feaSettings(3 * spacing);
    lattice.threads = mesh.threads = threads;
    return GetParam() == "DEM" ? dem::simulate(model, lattice) : fea::simulate(model, mesh);
  }
};

Model cantilever(const Vector3& size, const Material& material, const Vector3& force) {
  Model model =
      modelOf(size.z() == 0 ? 2 : 3, {solidBody(boxFacets(Vector3::Zero(), size), material)});
  model.supports.emplace_back().targets = upTo(0);
  model.loads.emplace_back().targets = from(size.x());
  model.loads[0].force = force;
  return model;
}

Vector3 displacementAt(const Frame& frame, const Vector3& place) {
  return values(frame, "Displacement").col(particleFrom(frame, place));
}

// Gravity and the supports' reactions must balance, whatever the shape.
TEST_P(Equilibrium, RandomBodiesBalanceTheirLoads) {
  std::mt19937 random(1);
  std::uniform_real_distribution<double> uniform(-1, 1);
  for (int trial = 0; trial < 8; ++trial) {
    const double deep = trial % 2;
    const double unit = std::pow(10, 3 * uniform(random));
    const auto vector = [&] {
      return Vector3{uniform(random), uniform(random), deep * uniform(random)};
    };
    const Vector3 size = unit * Vector3(1, 0.4 + 0.1 * uniform(random), 0.3 * deep);
    const double area = size.y() * (deep > 0 ? size.z() : 1);
    Model model = cantilever(size, elastic(1e6, 0.24 * (1 + uniform(random)), 1 / unit),
                             3e3 * area * vector());
    model.gravity = 3e3 * vector();
    const Frame frame = frameAt(*start(model, 0.045 * unit), 1);
    const Vector3 load = model.loads[0].force + total(frame, "Mass") * model.gravity;
    EXPECT_NEAR(total(frame, "Mass"), area, 1e-3 * area);
    EXPECT_TRUE(totalVector(frame, "Support0Reaction").isApprox(-load, 1e-6)) << trial;
    EXPECT_LE(total(frame, "Residual"), 1e-8);
  }
}

TEST_P(Equilibrium, FramesDoNotDependOnThreadsPausesOrCheckpoints) {
  const Model model = cantilever({1, 0.2, 0.2}, elastic(1e6, 0.3, 1), {0, -50, 10});
  const auto plain = start(model, 0.025, 1);
  plain->advanceTo(0.5);
  const Frame expected = frameAt(*plain, 1);
  const auto other = start(model, 0.025, 2);
  other->advanceTo(0.5);
  const Checkpoint checkpoint = other->save();
  EXPECT_FALSE(other->advanceTo(1, [] { return false; }));
  other->restore(checkpoint);
  while (!other->advanceTo(1, [] { return false; })) {
  }
  EXPECT_EQ(values(other->frame(), "Stress"), values(expected, "Stress"));
}

// At 1.152 times Euler's load the elastica's tip has turned by 60° and moved aside by 0.593 L
// (Timoshenko and Gere, Theory of Elastic Stability, table 2-4).
TEST_P(Equilibrium, APerfectColumnBuckles) {
  const double depth = 12 * std::sqrt(0.75) / 400;
  const double euler = M_PI * M_PI * 1e9 * std::pow(depth, 3) / 12 / 4;
  const auto run =
      start(cantilever({1, depth, 0}, elastic(1e9, 0.3, 1), {-1.152 * euler, 0, 0}), 1.0 / 400);
  EXPECT_NEAR(displacementAt(frameAt(*run, 0.8), {1, depth / 2, 0}).y(), 0, 1e-4);
  EXPECT_NEAR(std::abs(displacementAt(frameAt(*run, 1), {1, depth / 2, 0}).y()), 0.593, 0.05);
}

TEST_P(Equilibrium, ALargeTurnInOneStepEndsWhereManyStepsDo) {
  const Model model =
      cantilever({1, 0.04, 0}, elastic(1e9, 0.3, 1), {0, -10 * 1e9 * std::pow(0.04, 3) / 12, 0});
  const auto run = start(model, 0.01);
  for (int step = 1; step < 10; ++step) {
    run->advanceTo(step / 10.0);
  }
  EXPECT_TRUE(values(frameAt(*start(model, 0.01), 1), "Displacement")
                  .isApprox(values(frameAt(*run, 1), "Displacement"), 1e-6));
}

TEST_P(Equilibrium, AVerySoftBeamHangsFromItsClamp) {
  Model model = cantilever({4, 0.1, 0}, elastic(1e6, 0.3, 1000), Vector3::Zero());
  model.gravity = {0, -10, 0};
  const Frame frame = frameAt(*start(model, 0.0125), 1);
  EXPECT_NEAR(totalVector(frame, "Support0Reaction").y(), 4000, 1);
  // The free end hangs nearly plumb, whatever the material does at the clamp.
  const Vector3 lastMetre =
      Vector3::UnitX() + displacementAt(frame, {4, 0.05, 0}) - displacementAt(frame, {3, 0.05, 0});
  EXPECT_LT(lastMetre.y(), -0.95);
}

TEST_P(Equilibrium, APrescribedDisplacementFollowsItsScheduleAndIsUndone) {
  Model model = cantilever({1, 0.2, 0}, elastic(2e11, 0, 1), Vector3::Zero());
  Support& grip = model.supports.emplace_back();
  grip.targets = from(1);
  grip.displacement = {1e-6, 0, 0};
  grip.schedule = Schedule({0, 0, 0.5, 1, 1, 0});
  const auto run = start(model, 0.005);
  EXPECT_NEAR(totalVector(frameAt(*run, 0.5), "Support1Reaction").x(), 4e4, 400);
  EXPECT_LT(values(frameAt(*run, 1), "Displacement").cwiseAbs().maxCoeff(), 1e-12);
}

// A strip of two layers bends as one of their transformed section; end to end they are in series.
TEST_P(Equilibrium, BondedBodiesActAsOne) {
  for (const double deep : {0.0, 0.1}) {
    const double width = deep > 0 ? deep : 1;
    Model model = cantilever({1, 0.1, deep}, elastic(1e9, 0, 1), {1, 0, 0});
    model.bodies.push_back(solidBody(boxFacets({1, 0, 0}, {2, 0.1, deep}), elastic(3e9, 0, 1)));
    model.loads[0].targets = {{1, from(2)[0].region}};
    // In FEA contact might hold it, so only the first step tells.
    EXPECT_THAT(errorOf([&] { frameAt(*start(model, 0.02), GetParam() == "DEM" ? 0 : 1); }),
                testing::ContainsRegex("Body 1 is free to move.*BondToTouching"));
    model.bodies[1].bondsToTouching = true;
    const Frame frame = frameAt(*start(model, 0.02), 1);
    const double stretch = (1 / 1e9 + 1 / 3e9) / (0.1 * width);
    EXPECT_NEAR(displacementAt(frame, {2, 0.05, deep / 2}).x(), stretch, 0.01 * stretch);
  }
  Model model = cantilever({2, 0.05, 0}, elastic(1e9, 0, 1), {0, -1, 0});
  model.bodies.push_back(solidBody(boxFacets({0, 0.05, 0}, {2, 0.1, 0}), elastic(3e9, 0, 1)));
  model.bodies[0].bondsToTouching = true;
  model.supports[0].targets.push_back({1, upTo(0)[0].region});
  const double bending = 4e9 * std::pow(0.05, 3) / 12 + 0.75e9 * 0.05 * 0.05 * 0.05;
  const Frame frame = frameAt(*start(model, 0.004), 1);
  EXPECT_NEAR(displacementAt(frame, {2, 0.05, 0}).y(), -8 / (3 * bending),
              0.015 * 8 / (3 * bending));
  EXPECT_NEAR(totalVector(frame, "Support0Reaction").y(), 1, 1e-5);
}

TEST_P(Equilibrium, NamesABodyThatIsFree) {
  Model model = cantilever({1, 0.3, 0.3}, elastic(1e6, 0.3, 1), {0, -1, 0});
  model.supports[0].fixedAxes = {true, true, false};
  EXPECT_THAT(errorOf([&] { start(model, 0.1); }), HasSubstr("Body 0 is free to slide"));
  model.supports[0] = {{{0, boxRegion({Vector3(-1, -1, -1), Vector3(0, 0, 1)})}}};
  EXPECT_THAT(errorOf([&] { start(model, 0.1); }), HasSubstr("Body 0 is free to turn"));
  model.supports.clear();
  EXPECT_THAT(errorOf([&] { start(model, 0.1); }), HasSubstr("Body 0 is free to move"));
}

INSTANTIATE_TEST_SUITE_P(Methods, Equilibrium, testing::Values("DEM", "FEA"));

TEST(BondedLattices, MoveAsOneAndSettleAtTheirEquilibrium) {
  Model model = cantilever({0.5, 0.2, 0}, elastic(1e5, 0.3, 10), Vector3::Zero());
  model.bodies.push_back(solidBody(boxFacets({0.5, 0.03, 0}, {1, 0.17, 0}), elastic(3e5, 0.2, 30)));
  model.bodies[1].bondsToTouching = true;
  model.gravity = {0, -10, 0};
  dem::Settings damped = demSettings(0.03);
  damped.globalDamping = 1;
  EXPECT_TRUE(values(frameAt(*dem::simulate(model, damped), 3), "Displacement")
                  .isApprox(values(frameAt(*dem::simulate(model, equilibriumSettings(0.03)), 1),
                                   "Displacement"),
                            1e-6));
  const Frame swinging = frameAt(*dem::simulate(model, demSettings(0.03)), 0.1);
  const double fall = -total(swinging, "PotentialEnergy");
  EXPECT_NEAR(total(swinging, "KineticEnergy") + total(swinging, "ElasticEnergy"), fall,
              1e-3 * fall);
}

TEST(Collapse, IsReportedWithWhatToChange) {
  dem::Settings settings = equilibriumSettings(0);
  settings.law = dem::BondLaw::morse(50);
  const auto run = dem::simulate(classroomBeam(), settings);
  EXPECT_TRUE(run->advanceTo(0.01));
  EXPECT_THAT(errorOf([&] { run->advanceTo(1); }),
              HasSubstr("No equilibrium was found at load factor 1"));
}

}  // namespace
}  // namespace pm::test
