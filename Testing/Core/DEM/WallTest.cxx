#include <gtest/gtest.h>

#include <random>

#include "Testing/Core/Scenes.h"

namespace pm::test {
namespace {

// A block on a floor of many facets, both tilted so that the block slides towards −x.
Model incline(int dimension, double degrees, double friction) {
  const double deep = dimension - 2;
  const Eigen::Affine3d tilt(Eigen::AngleAxisd(degrees * M_PI / 180, Vector3::UnitZ()));
  Model model = modelOf(dimension,
                        {solidBody(transformed(boxFacets({0, 0, 0}, {0.5, 0.15, 0.3 * deep}), tilt),
                                   elastic(2e6, 0.2, 1000))});
  std::vector<Facet> floor;
  for (int strip = -20; strip < 5; ++strip) {
    const Vector3 near(0.17 * strip, 0, -deep);
    const Vector3 step(0.17, 0, 0);
    const Vector3 far = near + Vector3(0, 0, 2);
    if (dimension == 2) {
      floor.push_back(segment(near, near + step));
    } else {
      floor.insert(floor.end(), {{near, near + step, far}, {far, far + step, near + step}});
    }
  }
  Wall& wall = model.walls.emplace_back();
  wall.facets = transformed(floor, tilt);
  wall.friction = friction;
  model.gravity = {0, -10, 0};
  return model;
}

double accelerationOf(const Model& model) {
  const auto run = mpm::simulate(model, mpmSettings(0.025));
  const Vector3 early = totalVector(frameAt(*run, 0.2), "Momentum");
  const Frame late = frameAt(*run, 0.7);
  return (totalVector(late, "Momentum") - early).norm() / total(late, "Mass") / 0.5;
}

TEST(Walls, BlockSlidesDownAnInclineByCoulombsLaw) {
  for (const int dimension : {2, 3}) {
    for (const double friction : {0.0, 0.3}) {
      const double expected = 10 * (std::sin(M_PI / 6) - friction * std::cos(M_PI / 6));
      EXPECT_NEAR(accelerationOf(incline(dimension, 30, friction)), expected, 0.03 * expected)
          << dimension << "D, friction " << friction;
    }
  }
}

TEST(Walls, BlockRestsBelowTheFrictionAngleAndOnAStickyWall) {
  Model sticky = incline(2, 30, 0);
  sticky.walls[0].sticky = true;
  for (const Model& model : {incline(2, 15, 0.4), sticky}) {
    const Frame frame = frameAt(*mpm::simulate(model, mpmSettings(0.025)), 1);
    EXPECT_LT(values(frame, "Displacement").rowwise().mean().norm(), 0.005);
  }
}

TEST(Walls, StopMaterialOnBothSidesAndReportTheImpulse) {
  Model model =
      modelOf(2, {solidBody(boxFacets({-0.4, 0, 0}, {-0.1, 0.3, 0}), liquid(1e5, 0, 1000)),
                  solidBody(boxFacets({0.1, 0.1, 0}, {0.3, 0.3, 0}), snow())});
  model.bodies[0].velocity.x() = 3;
  model.bodies[1].velocity.x() = -3;
  model.walls.emplace_back().facets = {segment({0.003, -5, 0}, {0.003, 5, 0})};
  model.walls[0].friction = 0.2;
  const auto run = mpm::simulate(model, mpmSettings(0.02));
  const Vector3 before = totalVector(run->frame(), "Momentum");
  const Frame frame = frameAt(*run, 0.3);
  for (Eigen::Index id = 0; id < frame.positions.cols(); ++id) {
    ASSERT_EQ(frame.positions(0, id) > 0.003, frame.bodies[id] == 1);
  }
  const Vector3 impulse = 0.3 * totalVector(frame, "Wall0Force");
  EXPECT_LT((totalVector(frame, "Momentum") + impulse - before).norm(), 1e-4 * before.norm());
}

TEST(Walls, NothingLeaksFromRandomTumblingBoxes) {
  std::mt19937 random(1);
  std::uniform_real_distribution<double> uniform(-1, 1);
  for (int trial = 0; trial < 12; ++trial) {
    const int dimension = 2 + trial % 2;
    const Vector3 half(0.5, 0.4, 0.3 * (dimension - 2));
    const auto randomVector = [&] {
      return Vector3{uniform(random), uniform(random), uniform(random) * (dimension - 2)};
    };
    const std::array materials = {liquid(1e5, 0, 1000), snow(), elastic(1e5, 0.3, 500)};
    Model model =
        modelOf(dimension, {solidBody(boxFacets(-0.6 * half, 0.6 * half), materials[trial % 3])});
    model.bodies[0].velocity = 4 * randomVector();
    model.gravity = 10 * randomVector();
    Wall& wall = model.walls.emplace_back();
    wall.facets = boxFacets(-half, half);
    wall.friction = std::max(uniform(random), 0.0);
    if (trial >= 6) {
      wall.velocity = randomVector();
      wall.angularVelocity = Vector3(0, 0, 3) + (dimension - 2) * randomVector();
    }
    const Frame frame =
        frameAt(*mpm::simulate(model, mpmSettings(dimension == 2 ? 0.031 : 0.061)), 1);
    const Eigen::Matrix3Xd inBox = wall.poseAt(1).inverse() * frame.positions;
    EXPECT_TRUE((inBox.cwiseAbs().rowwise().maxCoeff().array() <= half.array()).all()) << trial;
  }
}

TEST(Walls, SettledLiquidIsHydrostaticAndWeighsOnItsContainer) {
  Model model =
      modelOf(2, {solidBody(boxFacets({0, 0, 0}, {0.2, 0.4, 0}), liquid(1e6, 200, 1000))});
  model.walls.emplace_back().facets = boxFacets({0, 0, 0}, {0.2, 1, 0});
  model.gravity = {0, -10, 0};
  const auto run = mpm::simulate(model, mpmSettings(0.02));
  run->advanceTo(2);
  const Frame frame = frameAt(*run, 2.5);
  EXPECT_NEAR(totalVector(frame, "Wall0Force").y(), -800, 8);
  const int id = particleFrom(frame, {0.1, 0.105, 0});
  EXPECT_NEAR(values(frame, "Stress")(0, id), -1e4 * 0.295, 0.05 * 1e4 * 0.295);
}

TEST(Walls, AMovingFloorDragsABlockAsItsScheduleSays) {
  Model model = incline(2, 0, 1);
  model.walls[0].velocity = {1, 0, 0};
  model.walls[0].schedule = Schedule({0, 0, 0.1, 0, 0.6, 1});
  const Frame frame = frameAt(*mpm::simulate(model, mpmSettings(0.025)), 1);
  EXPECT_NEAR(values(frame, "Displacement").row(0).mean(), 0.25 + 0.4, 0.01);
}

}  // namespace
}  // namespace pm::test
