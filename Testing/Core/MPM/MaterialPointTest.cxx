#include <gtest/gtest.h>

#include <fstream>

#include "Testing/Core/Scenes.h"

namespace pm::test {
namespace {

TEST(MaterialPoints, ThreeBlocksFollowTaichi) {
  const auto run = mpm::simulate(threeBlocks(), mpmSettings(1.0 / 128, 1e-4));
  std::ifstream reference(DATA_FOLDER "/three_blocks_taichi.csv");
  reference.ignore(1000, '\n');
  for (double time = 0; reference >> time;) {
    const Frame frame = frameAt(*run, time);
    for (int block = 0; block < 3; ++block) {
      Vector3 expected = Vector3::Zero();
      char comma = 0;
      reference >> comma >> expected.x() >> comma >> expected.y();
      EXPECT_LT((centreOfMass(frame, block) - expected).norm(), 0.01)
          << "block " << block << " at time " << time;
    }
  }
  EXPECT_EQ(run->time(), 0.3);
}

TEST(MaterialPoints, BarVibratesAtItsFrequencyAndKeepsItsEnergy) {
  for (const int dimension : {2, 3}) {
    Body bar = solidBody(boxFacets({0, 0, 0}, {25, 1, dimension - 2.0}), elastic(100, 0, 1));
    bar.fields["Velocity"] =
        fieldOf([](const Vector3& x) { return Vector3(0.1 * std::sin(M_PI * x.x() / 50), 0, 0); });
    Model model = modelOf(dimension, {bar});
    model.supports.emplace_back().targets = upTo(0);
    const auto run = mpm::simulate(model, mpmSettings(0.25));
    const Frame start = run->frame();
    // After 5 periods of 10 s the phase that is left over gives the frequency.
    const Frame end = frameAt(*run, 50);
    const int tip = particleFrom(end, {25, 0.5, 0.5});
    const double frequency = M_PI / 5;
    const double phase = std::atan2(frequency * values(end, "Displacement")(0, tip),
                                    values(end, "Velocity")(0, tip));
    EXPECT_NEAR(phase / 50, 0, 0.01 * frequency);
    EXPECT_NEAR(total(end, "KineticEnergy") + total(end, "ElasticEnergy"),
                total(start, "KineticEnergy"), 0.02 * total(start, "KineticEnergy"));
  }
}

TEST(MaterialPoints, FreeSpinKeepsMassAndMomenta) {
  for (const int dimension : {2, 3}) {
    const double deep = dimension - 2;
    Body body = solidBody(boxFacets({0, 0, 0}, {1, 0.6, 0.4 * deep}), elastic(1e6, 0.3, 1000));
    body.velocity = {1, -0.5, 0.3 * deep};
    body.angularVelocity = {deep, 2 * deep, 6};
    const auto run = mpm::simulate(modelOf(dimension, {body}), mpmSettings(0.05));
    const Frame start = run->frame();
    const Frame end = frameAt(*run, 1.5);
    EXPECT_EQ(total(end, "Mass"), total(start, "Mass"));
    for (const char* name : {"Momentum", "AngularMomentum"}) {
      EXPECT_TRUE(totalVector(end, name).isApprox(totalVector(start, name), 1e-4)) << name;
    }
    EXPECT_LT((centreOfMass(end) - centreOfMass(start) - 1.5 * body.velocity).norm(), 1e-4);
  }
}

// The load rises over one period of the first mode, which leaves the bar nearly at rest.
TEST(MaterialPoints, SteelFarFromTheOriginShowsAStrainOfAMillionth) {
  constexpr double far = 1e6;
  Model model = modelOf(2, {solidBody(boxFacets({far, far, 0}, {far + 2, far + 0.25, 0}),
                                      elastic(200e9, 0.3, 8000))});
  model.bodies[0].thickness = 0.01;
  model.supports.emplace_back().targets = upTo(far);
  model.supports[0].fixedAxes = {true, false, false};
  model.loads.emplace_back().targets = from(far + 2);
  model.loads[0].force = {500, 0, 0};
  const double period = 4 * 2 / 5000.0;
  model.loads[0].schedule = Schedule({0, 0, period, 1});
  const Frame frame = frameAt(*mpm::simulate(model, mpmSettings(1.0 / 64)), period);
  const int middle = particleFrom(frame, {far + 1, far + 0.125, 0});
  EXPECT_NEAR(values(frame, "Stress")(0, middle), 2e5, 0.02 * 2e5);
  EXPECT_NEAR(values(frame, "Strain")(1, middle), -0.3e-6, 0.02 * 0.3e-6);
  EXPECT_NEAR(values(frame, "Strain")(2, middle), -0.3e-6, 0.02 * 0.3e-6);
  EXPECT_NEAR(values(frame, "Displacement")(0, middle), 1e-6, 0.02e-6);
  EXPECT_NEAR(totalVector(frame, "Support0Reaction").x(), -500, 10);
}

TEST(MaterialPoints, AutomaticStepFollowsTheStiffestMaterialAndTheFastestParticle) {
  const auto firstStep = [](double stiffest, double speed) {
    Model model = modelOf(2, {solidBody(boxFacets({0, 0, 0}, {1, 1, 0}), elastic(100, 0, 1)),
                              solidBody(boxFacets({2, 0, 0}, {3, 1, 0}), elastic(stiffest, 0, 1))});
    model.bodies[0].velocity.x() = speed;
    return total(mpm::simulate(model, mpmSettings(0.1))->frame(), "TimeStep");
  };
  EXPECT_LT(firstStep(1e4, 0), 0.1 / 100);
  EXPECT_NEAR(firstStep(1e4, 0) / firstStep(1e6, 0), 10, 1e-4);
  EXPECT_NEAR(firstStep(1e4, 0) / firstStep(1e4, 300), 4, 1e-4);
}

TEST(MaterialPoints, GridHasNoBounds) {
  Model model =
      modelOf(3, {solidBody(boxFacets({0, 0, 0}, {0.1, 0.1, 0.1}), snow()),
                  solidBody(boxFacets({5e3, 5e3, 5e3}, {5000.1, 5000.1, 5000.1}), snow())});
  model.bodies[0].velocity = {-40, 30, -20};
  const Frame frame = frameAt(*mpm::simulate(model, mpmSettings(0.025)), 0.5);
  EXPECT_LT((centreOfMass(frame) - Vector3(-19.95, 15.05, -9.95)).norm(), 1e-3);
}

}  // namespace
}  // namespace pm::test
