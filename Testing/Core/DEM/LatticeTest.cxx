#include <gmock/gmock.h>

#include <algorithm>
#include <random>

#include "Core/DEM/Lattice/LatticeStructure.h"
#include "Core/Implicit/Vibration.h"
#include "Testing/Core/Scenes.h"

namespace pm::test {
namespace {

const Vector3 beamTip(1.95, 0.2598, 0);

// From LAMMPS (bond harmonic, fix nve).
TEST(Lattice, ClassroomBeamAfterTwoSeconds) {
  const Frame frame = frameAt(*dem::simulate(classroomBeam(), demSettings(0, 0.002)), 2);
  EXPECT_EQ(frame.bonds.size(), 747);
  const Vector3 moved = values(frame, "Displacement").col(particleFrom(frame, beamTip));
  EXPECT_NEAR(moved.x(), -0.0625614756, 1e-8);
  EXPECT_NEAR(moved.y(), -0.6505186269, 1e-8);
}

// Shuffled points take the kernel's other path, by gathers.
TEST(Lattice, DoesNotDependOnTheOrderOfThePoints) {
  Model model = classroomBeam();
  Points& points = model.bodies[0].shape.points;
  std::shuffle(points.begin(), points.end(), std::mt19937(1));
  const Frame frame = frameAt(*dem::simulate(model, demSettings(0, 0.002)), 2);
  EXPECT_NEAR(values(frame, "Displacement")(1, particleFrom(frame, beamTip)), -0.6505186269, 1e-8);
}

// The equilibrium is from an independent Newton's method.
TEST(Lattice, ClassroomBeamHasItsEquilibriumAndSettlesThere) {
  dem::Settings damped;
  damped.globalDamping = 1;
  for (const Frame& frame : {frameAt(*dem::simulate(classroomBeam(), equilibriumSettings(0)), 1),
                             frameAt(*dem::simulate(classroomBeam(), damped), 60)}) {
    const Vector3 moved = values(frame, "Displacement").col(particleFrom(frame, beamTip));
    EXPECT_NEAR(moved.x(), -0.11853048, 1e-6);
    EXPECT_NEAR(moved.y(), -0.79377901, 1e-6);
    EXPECT_NEAR(findArray(frame.bondArrays, "BondStrain").minCoeff(), -0.087915, 1e-6);
    EXPECT_NEAR(findArray(frame.bondArrays, "BondForce").maxCoeff(), 1000 * 0.05 * 0.089795, 5e-5);
    EXPECT_LT((totalVector(frame, "Support0Reaction") - Vector3(0, 1, 0)).norm(), 1e-5);
  }
}

TEST(Lattice, ClassroomBeamHasItsLowestFrequency) {
  const auto scene = std::make_shared<dem::Scene>(classroomBeam(), dem::Settings(), 1);
  EXPECT_NEAR(statics::lowestFrequency(*dem::structureOf(scene, 2), 2, 1) / (2 * M_PI), 0.10595,
              1e-5);
}

// The beam's highest mode ends the stable range at 0.00494 s.
TEST(Lattice, AutomaticStepIsStableAndNotWasteful) {
  const double step = total(frameAt(*dem::simulate(classroomBeam(), {}), 20), "TimeStep");
  EXPECT_LT(step, 0.00494);
  EXPECT_GT(step, 0.6 * 0.00494);
  EXPECT_THAT(
      errorOf([] { dem::simulate(classroomBeam(), demSettings(0, 0.0052))->advanceTo(20); }),
      testing::HasSubstr("lower TimeStep"));
}

// Two masses on one spring have one mode, so the two kinds of damping are the same.
TEST(Lattice, DampingIsAFractionOfCritical) {
  constexpr double ratio = 0.1;
  Model model = modelOf(2, {pointBody({{0, 0, 0}, {1, 0, 0}}, springs(50, 1))});
  model.bodies[0].fields["Velocity"] =
      fieldOf([](const Vector3& x) { return Vector3(x.x() - 0.5, 0, 0); });
  for (const auto damping : {&dem::Settings::bondDamping, &dem::Settings::globalDamping}) {
    dem::Settings settings = demSettings(0, 1e-5);
    settings.*damping = ratio;
    const double frequency = 10 * std::sqrt(1 - ratio * ratio);
    const Frame frame = frameAt(*dem::simulate(model, settings), 0.8);
    EXPECT_NEAR(findArray(frame.bondArrays, "BondStrain")(0),
                std::exp(-ratio * 10 * 0.8) * std::sin(frequency * 0.8) / frequency, 1e-5);
  }
}

struct Pull {
  int dimension;
  PlaneState plane;
  double poissonsRatio;
  double degrees;
};

class LatticeInTension : public testing::TestWithParam<Pull> {};

// A free bar, pulled at both ends until its dashpots have stilled it.
TEST_P(LatticeInTension, HasTheTypedModuli) {
  const auto [dimension, plane, nu, degrees] = GetParam();
  const Eigen::AngleAxisd turn(degrees * M_PI / 180, Vector3::UnitZ());
  const Vector3 half(1, 0.5, dimension == 3 ? 0.4 : 0);
  Model model =
      modelOf(dimension, {solidBody(transformed(boxFacets(-half, half), Eigen::Affine3d(turn)),
                                    elastic(1e6, nu, 1e6))});
  model.bodies[0].planeState = plane;
  for (const double side : {-1, 1}) {
    Load& load = model.loads.emplace_back();
    load.type = LoadType::Pressure;
    load.pressure = -100;
    load.targets = {{0, halfSpaceRegion(turn * Vector3(side, 0, 0), turn * Vector3(-side, 0, 0))}};
  }
  dem::Settings settings = demSettings(dimension == 2 ? 0.05 : 0.1);
  settings.bondDamping = 3;
  const Frame frame = frameAt(*dem::simulate(model, settings), 60);

  const auto middle = [&](const char* name) {
    const Eigen::VectorXd t = values(frame, name).col(particleFrom(frame, Vector3::Zero()));
    const Matrix3 tensor{{t[0], t[3], t[5]}, {t[3], t[1], t[4]}, {t[5], t[4], t[2]}};
    return Vector3((turn.inverse() * tensor * turn).diagonal());
  };
  const Vector3 stress(100, 0, plane == PlaneState::Strain ? 100 * nu : 0);
  const Vector3 strain = ((1 + nu) * stress.array() - nu * stress.sum()) / 1e6;
  EXPECT_LT((middle("Stress") - stress).norm(), 0.01 * 100);
  EXPECT_LT((middle("Strain") - strain).norm(), 0.01 * 1e-4);
}

INSTANTIATE_TEST_SUITE_P(Bars, LatticeInTension,
                         testing::Values(Pull{2, PlaneState::Stress, 0, 0},
                                         Pull{2, PlaneState::Stress, 0.45, 15},
                                         Pull{2, PlaneState::Strain, 0.4, 30},
                                         Pull{3, PlaneState::Stress, 0, 0},
                                         Pull{3, PlaneState::Stress, 0.4, 30}));

TEST(Lattice, SpringsCarryTheirLoadAsVirialStress) {
  Model model = modelOf(2, {solidBody(boxFacets({0, 0, 0}, {2, 0.5, 0}), springs(1e4, 1))});
  model.supports.emplace_back().targets = upTo(0);
  model.loads.emplace_back().targets = from(2);
  model.loads[0].force = {1, 0, 0};
  dem::Settings settings = demSettings(0.05);
  settings.bondDamping = 10;
  const Frame frame = frameAt(*dem::simulate(model, settings), 100);
  // The stress integrates to the force times the length.
  EXPECT_NEAR(values(frame, "Stress").row(0).dot(values(frame, "Volume").row(0)), 2, 0.04);
}

TEST(Lattice, RandomTumblingBodiesKeepEnergyAndMomenta) {
  std::mt19937 random(1);
  std::uniform_real_distribution<double> uniform(0, 1);
  for (int trial = 0; trial < 8; ++trial) {
    const int dimension = 2 + trial % 2;
    const double deep = dimension - 2;
    Body body = solidBody(boxFacets({0, 0, 0}, {1 + uniform(random), 0.5, 0.43 * deep}),
                          elastic(1e5, 0.49 * uniform(random), 100));
    body.velocity = {uniform(random), uniform(random), deep};
    body.angularVelocity = {deep * uniform(random), deep * uniform(random), 4};
    const auto run = dem::simulate(modelOf(dimension, {body}), demSettings(0.11));
    const Frame start = run->frame();
    const Frame end = frameAt(*run, 2);
    EXPECT_NEAR(total(end, "KineticEnergy") + total(end, "ElasticEnergy"),
                total(start, "KineticEnergy"), 1e-3 * total(start, "KineticEnergy"));
    for (const char* name : {"Momentum", "AngularMomentum"}) {
      EXPECT_TRUE(totalVector(end, name).isApprox(totalVector(start, name), 1e-10)) << name;
    }
  }
}

}  // namespace
}  // namespace pm::test
