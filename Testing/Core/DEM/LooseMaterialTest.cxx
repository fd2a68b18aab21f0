// Properties of grains and clumps in any shape and of any material, tried on seeded random ones.

#include <gmock/gmock.h>

#include "Core/Materials/MaterialType.h"
#include "Core/Math/Random.h"
#include "Core/Seeding/Solid.h"
#include "Core/Stepping/Start.h"
#include "Testing/Core/Scenes.h"
#include "Testing/Core/ThreadRanks.h"

namespace pm::test {
namespace {

class LooseMaterial : public testing::TestWithParam<int> {
 protected:
  static int dimension() { return 2 + GetParam() % 2; }
  static Vector3 inSpace() { return {1, 1, dimension() - 2.0}; }

  double between(double low, double high) { return random_.between(low, high); }

  Material anySand(double size) {
    Material material = defaultsOf("Sand");
    material.parameters["GrainSize"] = size;
    material.parameters["SizeRatio"] = between(1.2, 3);
    material.parameters["YoungsModulus"] = 2e6;
    material.parameters["FrictionAngle"] = between(10, 40);
    material.parameters["RollingFriction"] = between(0, 0.3);
    return material;
  }

  // A box of these sides about the origin, sheared and turned; the volume stays.
  Eigen::Affine3d anyPose() {
    Matrix3 shear = Matrix3::Identity();
    shear(0, 1) = between(-0.5, 0.5);
    return Eigen::Affine3d(random_.turn(dimension()).toRotationMatrix() * shear);
  }
  static std::vector<Facet> boxAt(const Eigen::Affine3d& pose, const Vector3& sides) {
    const Vector3 half = sides.cwiseProduct(inSpace()) / 2;
    return transformed(boxFacets(-half, half), pose);
  }

  // Sand and a clump, thrown about in a closed box.
  Model shakenBox(double restitution) {
    const Eigen::Affine3d pose = anyPose();
    const Vector3 aside(0.06, 0, 0);
    Model model = modelOf(
        dimension(),
        {solidBody(boxAt(pose * Eigen::Translation3d(-aside), Vector3::Constant(0.08)),
                   anySand(0.022)),
         solidBody(boxAt(pose * Eigen::Translation3d(aside), {0.08, 0.06, 0.05}), rigid(2e6, 0))});
    for (Body& body : model.bodies) {
      body.material.parameters["Restitution"] = restitution;
      body.material.parameters["Cohesion"] = GetParam() % 4 < 2 ? 0 : between(100, 3000);
      body.velocity = 2 * random_.inCube().cwiseProduct(inSpace());
      body.angularVelocity.z() = between(-10, 10);
    }
    model.gravity = 10 * random_.inBall(dimension());
    Wall& box = model.walls.emplace_back();
    box.facets = boxAt(pose, {0.22, 0.1, 0.1});
    box.friction = between(0, 1);
    return model;
  }

  static dem::Settings anyLaw() {
    dem::Settings settings = demSettings(0);
    settings.linearContact = GetParam() % 3 == 0;
    return settings;
  }

  Random random_{GetParam(), 0, Random::Places};
};

TEST_P(LooseMaterial, GrainsFillTheirShapeOnceAndOverlapNothing) {
  const Vector3 sides(between(4, 9), between(3, 9), between(3, 6));
  const double unit = std::pow(10, between(-3, 3));
  const Model model =
      modelOf(dimension(), {solidBody(boxAt(anyPose(), unit * sides), anySand(unit))});
  const Frame frame = dem::simulate(model, demSettings(0))->frame();
  const double mass = 1600 * (unit * sides).head(dimension()).prod();
  EXPECT_NEAR(total(frame, "Mass"), mass, 1e-3 * mass);
  EXPECT_LT(centreOfMass(frame).norm(), 0.15 * unit);

  const Solid solid(model.bodies[0].shape, dimension());
  const Eigen::ArrayXd radii = values(frame, "Radius").transpose();
  EXPECT_LE(radii.maxCoeff(), unit / 2);
  for (int i = 0; i < radii.size(); ++i) {
    ASSERT_TRUE(solid.holdsBall(frame.positions.col(i), 0.995 * radii[i])) << i;
    const Eigen::ArrayXd distances =
        (frame.positions.colwise() - frame.positions.col(i)).colwise().norm().transpose();
    ASSERT_EQ((distances < 0.995 * (radii + radii[i])).count(), 1) << i;
  }
}

TEST_P(LooseMaterial, AClosedBoxKeepsItsMassAndGainsNoEnergy) {
  const Model model = shakenBox(1);
  const Solid box(Shape{model.walls[0].facets, {}}, dimension());
  const auto run = dem::simulate(model, anyLaw());
  const Frame first = run->frame();
  const double scale = total(first, "KineticEnergy");
  for (const double time : {0.02, 0.04, 0.06}) {
    const Frame frame = frameAt(*run, time);
    EXPECT_EQ(total(frame, "Mass"), total(first, "Mass"));
    EXPECT_LT(total(frame, "KineticEnergy") + total(frame, "ElasticEnergy") +
                  total(frame, "PotentialEnergy"),
              1.005 * scale);
    EXPECT_LT(std::abs(total(frame, "EnergyError")), 0.01 * scale);
    for (const auto& place : frame.positions.colwise()) {
      ASSERT_TRUE(box.contains(place)) << time;
    }
  }
}

TEST_P(LooseMaterial, AStartOnAnyRanksHasTheEnergyOfItsFrame) {
  Model model = shakenBox(0.3);
  Frame frame = frameAt(*dem::simulate(model, anyLaw()), 0.04);
  const double stored = total(frame, "ElasticEnergy");
  ASSERT_GT(stored, 0);
  model.start = startFrom(std::move(frame));
  for (const int count : {1, 3}) {
    const auto errors = onRanks(count, [&](const Ranks& ranks) {
      dem::Settings settings = anyLaw();
      settings.ranks = ranks;
      EXPECT_NEAR(total(dem::simulate(model, settings)->frame(), "ElasticEnergy"), stored,
                  0.02 * stored);
    });
    EXPECT_THAT(errors, testing::Each(""));
  }
}

INSTANTIATE_TEST_SUITE_P(Seeded, LooseMaterial, testing::Range(0, 4));

// So long that it is packed in several blocks.
TEST(RandomPacking, IsTheSameOnAnyThreadsAndRanksAndHasNoSeams) {
  Material material = defaultsOf("Sand");
  material.parameters["GrainSize"] = 1;
  const Model model = modelOf(2, {solidBody(boxFacets({0, 0, 0}, {450, 5, 0}), material)});
  dem::Settings settings = demSettings(0);
  settings.threads = 1;
  const Frame whole = dem::simulate(model, settings)->frame();
  std::vector<double> masses(45);
  for (int i = 0; i < whole.positions.cols(); ++i) {
    masses[static_cast<int>(whole.positions(0, i) / 10)] += values(whole, "Mass")(i);
  }
  EXPECT_THAT(masses, testing::Each(testing::DoubleNear(1600 * 50, 1600 * 5)));

  settings.threads = 2;
  const auto errors = onRanks(3, [&](const Ranks& ranks) {
    dem::Settings own = settings;
    own.ranks = ranks;
    const Frame part = dem::simulate(model, own)->frame();
    EXPECT_EQ(total(part, "Particles"), total(whole, "Particles"));
    EXPECT_TRUE(part.positions == whole.positions(Eigen::all, part.ids));
  });
  EXPECT_THAT(errors, testing::Each(""));
}

}  // namespace
}  // namespace pm::test
