#include <gmock/gmock.h>

#include "Core/DEM/Contact/NeighbourGrid.h"
#include "Core/Math/Random.h"
#include "Testing/Core/Scenes.h"

// Properties that hold for any scene with contact, tried on seeded random ones.
namespace pm::test {
namespace {

class RandomContacts : public testing::TestWithParam<std::tuple<int, int>> {
 protected:
  static int dimension() { return std::get<0>(GetParam()); }
  static int seed() { return std::get<1>(GetParam()); }
  static Vector3 flattened(const Vector3& vector) {
    return vector.cwiseProduct(Vector3(1, 1, dimension() - 2));
  }

  // Copies of every kind of body, thrown about in the cube from −0.2 to 0.2.
  Model mixture(double insertionRate) {
    const std::vector<Facet> brick = boxFacets({0, 0, 0}, flattened({0.09, 0.05, 0.04}));
    Model model = modelOf(
        dimension(), {solidBody(brick, rigid(1e6, 0)), solidBody(brick, elastic(1e5, 0.3, 1000)),
                      solidBody(brick, brittle(1e6, 1e4)), solidBody(brick, liquid(1e5, 2, 1000)),
                      pointBody({Vector3::Zero()}, rigid(1e6, 0.02))});
    model.bodies.back().material.parameters["SizeRatio"] = 3;
    model.bodies.back().material.parameters["RollingFriction"] = 0.1;
    for (Body& body : model.bodies) {
      body.insertion.copies = body.shape.isBarePoints() ? 30 : 3;
      body.insertion.rate = insertionRate * body.insertion.copies;
      body.insertion.placement = Eigen::Scaling(flattened(Vector3::Constant(0.2)));
      body.insertion.seed = seed();
      body.velocity = flattened(2 * random_.inCube());
      body.angularVelocity.z() = random_.between(-10, 10);
    }
    return model;
  }

  Model mixtureInTurningBox() {
    Model model = mixture(20);
    model.gravity = {0, -10, 0};
    Wall& box = model.walls.emplace_back();
    box.facets = boxFacets(flattened(Vector3::Constant(-0.3)), flattened(Vector3::Constant(0.3)));
    box.friction = 0.4;
    box.angularVelocity.z() = 3;
    return model;
  }

  static std::unique_ptr<Simulation> start(
      const Model& model, int threads = 1,
      const KernelSet& kernels = supportedKernelSets().front()) {
    RunSettings run{0, threads};
    run.kernels = &kernels;
    return dem::simulate(model, {run, dimension() == 2 ? 0.008 : 0.017, 0.05});
  }

  Random random_{seed(), 0, Random::Places};
};

TEST_P(RandomContacts, GridFindsWhatASearchOfAllPairsFinds) {
  dem::Spheres spheres;
  spheres.dimension = dimension();
  std::vector<double> reaches;
  for (int slot = 0; slot < 800; ++slot) {
    spheres.all.emplace_back().position = flattened(random_.inCube()) * (slot % 50 == 0 ? 1e9 : 1);
    reaches.push_back(0.01 * std::pow(20, std::pow(random_.between(0, 1), 3)));
  }
  const double skin = 0.004;
  std::deque<dem::NeighbourGrid> grids;
  for (const KernelSet& kernels : supportedKernelSets()) {
    grids.emplace_back(kernels.contact, spheres, reaches, skin);
  }
  std::vector<int> found;
  for (int slot = 0; slot < spheres.count(); ++slot) {
    std::vector<int> expected;
    for (int other = 0; other < spheres.count(); ++other) {
      if (other != slot && (spheres[slot].position - spheres[other].position).norm() <
                               reaches[slot] + reaches[other] + skin) {
        expected.push_back(other);
      }
    }
    for (const dem::NeighbourGrid& grid : grids) {
      grid.find(slot, slot, found);
      ASSERT_EQ(found, expected);
    }
  }
}

TEST_P(RandomContacts, CollisionsKeepMomentumAndAccountForEnergyOnEveryKernelSet) {
  const Model model = mixture(0);
  for (const KernelSet& kernels : supportedKernelSets()) {
    SCOPED_TRACE(kernels.name);
    const auto run = start(model, 1, kernels);
    const Frame first = frameAt(*run, 0);
    const Frame last = frameAt(*run, 0.15);
    ASSERT_EQ(total(first, "Waiting"), 0);
    const double energy = total(first, "KineticEnergy");
    const double momentum = std::sqrt(2 * energy * total(first, "Mass"));
    EXPECT_LT((totalVector(last, "Momentum") - totalVector(first, "Momentum")).norm(),
              1e-9 * momentum);
    EXPECT_GT(total(last, "DissipatedEnergy"), 0.02 * energy);
    EXPECT_LT(std::abs(total(last, "EnergyError")), 0.02 * energy);
  }
}

TEST_P(RandomContacts, ATurningBoxKeepsAllInside) {
  const Model model = mixtureInTurningBox();
  const Frame frame = frameAt(*start(model), 0.5);
  const Eigen::Matrix3Xd inBox = model.walls[0].poseAt(0.5).inverse() * frame.positions;
  EXPECT_LT(inBox.cwiseAbs().maxCoeff(), 0.3);
  EXPECT_LT(std::abs(total(frame, "EnergyError")), 0.02 * total(frame, "DissipatedEnergy"));
}

TEST_P(RandomContacts, FramesDoNotDependOnThreadsOrCheckpoints) {
  Model model = mixtureInTurningBox();
  Wall& outlet = model.walls.emplace_back();
  outlet.facets = boxFacets(flattened({-0.1, -0.25, -0.1}), flattened({0.1, -0.24, 0.1}));
  outlet.outlet = true;
  const auto plain = start(model);
  plain->advanceTo(0.02);
  plain->advanceTo(0.1);
  const Frame expected = frameAt(*plain, 0.2);
  EXPECT_GT(total(expected, "BrokenBonds"), 0);
  EXPECT_GT(total(expected, "Removed"), 0);

  const auto eventful = start(model, 2);
  eventful->advanceTo(0.02);
  const Checkpoint early = eventful->save();
  eventful->advanceTo(0.1);
  const Checkpoint late = eventful->save();
  eventful->restore(early);
  eventful->advanceTo(0.1);
  EXPECT_THAT(differences(expected, frameAt(*eventful, 0.2)), testing::IsEmpty());
  eventful->restore(early);
  eventful->restore(late);
  EXPECT_THAT(differences(expected, frameAt(*eventful, 0.2)), testing::IsEmpty());
}

INSTANTIATE_TEST_SUITE_P(Seeded, RandomContacts,
                         testing::Combine(testing::Values(2, 3), testing::Values(1, 2)));

TEST(Contact, HowAWallIsCutIntoTrianglesIsNotFelt) {
  const auto pathWith = [](int cuts) {
    Model model = modelOf(3, {pointBody({{0.3, 0.2, 0.4}}, rigid(1e7, 0.05))});
    model.bodies[0].velocity = {3, -1, 2};
    model.gravity = {0, -10, 0};
    Wall& box = model.walls.emplace_back();
    box.facets = subdivided(boxFacets({0, 0, 0}, {1, 1, 1}), cuts);
    box.friction = 0.3;
    return frameAt(*dem::simulate(model, demSettings(0)), 2).positions;
  };
  EXPECT_TRUE(pathWith(1).isApprox(pathWith(7), 1e-5));
  EXPECT_TRUE(pathWith(1).isApprox(pathWith(60), 1e-5));
}

}  // namespace
}  // namespace pm::test
