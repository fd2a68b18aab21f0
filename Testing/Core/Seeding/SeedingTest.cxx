#include <gmock/gmock.h>

#include <random>

#include "Core/Seeding/SurfacePatches.h"
#include "Testing/Core/Scenes.h"

namespace pm::test {
namespace {

using testing::HasSubstr;

std::vector<Frame> seededByBoth(const Model& model, double spacing) {
  return {dem::simulate(model, demSettings(spacing))->frame(),
          mpm::simulate(model, mpmSettings(2 * spacing))->frame()};
}

TEST(Seeding, KeepsVolumeAndCentreOfRandomlyTurnedBoxes) {
  std::mt19937 random(1);
  std::uniform_real_distribution<double> uniform(0.3, 1);
  for (int trial = 0; trial < 16; ++trial) {
    const int dimension = 2 + trial % 2;
    const double deep = dimension - 2;
    const Vector3 size{uniform(random), uniform(random), deep * uniform(random)};
    const Vector3 axis = Vector3{deep * uniform(random), deep * uniform(random), 1}.normalized();
    const Vector3 centre = 10 * Vector3{uniform(random), -uniform(random), deep};
    const Eigen::Affine3d placement(Eigen::Translation3d(centre) *
                                    Eigen::AngleAxisd(5 * uniform(random), axis));
    Body body =
        solidBody(transformed(boxFacets(-size / 2, size / 2), placement), elastic(1e6, 0.3, 7));
    body.thickness = 0.25;
    const double volume = size.x() * size.y() * (dimension == 2 ? 0.25 : size.z());
    for (const Frame& frame : seededByBoth(modelOf(dimension, {body}), 0.06)) {
      EXPECT_NEAR(values(frame, "Volume").sum(), volume, 1e-3 * volume);
      EXPECT_NEAR(total(frame, "Mass"), 7 * volume, 7e-3 * volume);
      EXPECT_LT((centreOfMass(frame) - centre).norm(), 2e-3);
    }
  }
}

TEST(Seeding, TakesAShellWithinAShellAsACavity) {
  std::vector<Facet> boundary = boxFacets({0, 0, 0}, {1, 1, 1});
  const std::vector<Facet> cavity = boxFacets({0.21, 0.21, 0.21}, {0.81, 0.81, 0.81});
  boundary.insert(boundary.end(), cavity.begin(), cavity.end());
  for (const Frame& frame :
       seededByBoth(modelOf(3, {solidBody(boundary, defaultMaterial())}), 0.05)) {
    EXPECT_NEAR(values(frame, "Volume").sum(), 1 - 0.216, 1e-3);
    const Vector3 middle = Vector3::Constant(0.51);
    EXPECT_GT((frame.positions.col(particleFrom(frame, middle)) - middle).norm(), 0.25);
  }
}

TEST(Seeding, KeepsAPlateThinnerThanTheSpacing) {
  const Model model =
      modelOf(3, {solidBody(boxFacets({0, 0, 0}, {1, 1, 0.013}), defaultMaterial())});
  for (const Frame& frame : seededByBoth(model, 0.1)) {
    EXPECT_NEAR(values(frame, "Volume").sum(), 0.013, 1e-6);
  }
}

TEST(Seeding, GivesBarePointsTheVolumeThatTheyFill) {
  const Frame beam = dem::simulate(classroomBeam(), {})->frame();
  EXPECT_NEAR(values(beam, "Volume")(0), 0.05 * 0.05 * std::sqrt(3.0) / 2, 1e-12);

  Model cloud = threeBlocks();
  cloud.bodies.resize(1);
  cloud.bodies[0].fields.clear();
  EXPECT_NEAR(values(mpm::simulate(cloud, {})->frame(), "Volume").sum(), 0.2 * 0.2, 0.004);
}

TEST(Seeding, RefusesWhatCannotFitAndNamesASizeThatDoes) {
  const Model model = modelOf(3, {solidBody(boxFacets({0, 0, 0}, {1, 1, 1}), defaultMaterial())});
  mpm::Settings settings = mpmSettings(2e-4);
  settings.memory = 2e7;
  const std::string message = errorOf([&] { mpm::simulate(model, settings); });
  EXPECT_THAT(message, HasSubstr("1e+12 particles"));
  const std::string lead = "Set CellSize to ";
  ASSERT_THAT(message, HasSubstr(lead));
  settings.cellSize = std::stod(message.substr(message.find(lead) + lead.size()));
  EXPECT_GT(mpm::simulate(model, settings)->frame().positions.cols(), 15000);
}

TEST(SurfacePatches, MeasureTheSurfaceInARegionAndFaceOutward) {
  const Solid cube({boxFacets({0, 0, 0}, {1, 1, 1}), {}}, 3);
  const auto areaIn = [&](const Region& region) {
    Vector3 sum = Vector3::Zero();
    for (const SurfacePatch& patch : surfaceIn(cube, region, 1e-7, 0.1)) {
      sum += patch.area * patch.normal;
    }
    return sum;
  };
  EXPECT_LT((areaIn(upTo(0)[0].region) - Vector3(-1, 0, 0)).norm(), 1e-9);
  EXPECT_LT((areaIn(from(1 + 5e-8)[0].region) - Vector3(1, 0, 0)).norm(), 1e-9);
  EXPECT_NEAR(areaIn(sphereRegion({0.4, 1, 0.5}, 0.3)).y(), M_PI * 0.09, 1e-3);
  EXPECT_NEAR(areaIn(cylinderRegion({0.4, 0.5, 0}, {0, 0, 1}, 0.3)).norm(), 0, 1e-3);
  EXPECT_TRUE(surfaceIn(cube, from(1.001)[0].region, 1e-7, 0.1).empty());
  EXPECT_FALSE(surfaceIn(cube, sphereRegion({1, 1, 1}, 0), 1e-7, 0.1).empty());
}

TEST(Schedule, InterpolatesHoldsItsEndsAndIntegrates) {
  const Schedule schedule({1, 2, 3, 6, 3, -1});
  EXPECT_EQ(schedule.factor(0), 2);
  EXPECT_EQ(schedule.factor(2), 4);
  EXPECT_EQ(schedule.factor(5), -1);
  EXPECT_EQ(schedule.integral(2), 2 + 3);
  EXPECT_EQ(schedule.integral(5), 2 + 8 - 2);
  EXPECT_EQ(schedule.peak(), 6);
  EXPECT_THAT(errorOf([] { Schedule({0, 1, 2}).peak(); }), HasSubstr("pairs"));
  EXPECT_THAT(errorOf([] { Schedule({1, 1, 0, 1}).peak(); }), HasSubstr("rising order"));
}

}  // namespace
}  // namespace pm::test
