#include <gtest/gtest.h>

#include <map>
#include <utility>

#include "Core/Math/BoxTree.h"
#include "Core/Math/Decimation.h"
#include "Core/Math/Random.h"
#include "Testing/Core/Scenes.h"

namespace pm::test {
namespace {

// A box's facets, cut up and pushed out to a sphere or circle of radius 1.
std::vector<Facet> roundShell(int dimension, int cuts) {
  if (dimension == 2) {
    Points corners;
    for (int i = 0; i < cuts * cuts; ++i) {
      const double angle = 2 * M_PI * i / (cuts * cuts);
      corners.emplace_back(std::cos(angle), std::sin(angle), 0);
    }
    return polygonFacets(corners);
  }
  std::vector<Facet> facets = subdivided(boxFacets(-Vector3::Ones(), Vector3::Ones()), cuts);
  for (Facet& facet : facets) {
    facet = {facet[0].normalized(), facet[1].normalized(), facet[2].normalized()};
  }
  return facets;
}

// Edges, or in 2D corners, that have not just two facets.
std::ptrdiff_t openRidgesOf(const std::vector<Facet>& facets, int dimension) {
  using Key = std::array<long, 3>;
  const auto keyOf = [](const Vector3& at) {
    return Key{std::lround(1e7 * at[0]), std::lround(1e7 * at[1]), std::lround(1e7 * at[2])};
  };
  std::map<std::pair<Key, Key>, int> uses;
  for (const Facet& facet : facets) {
    for (int i = 0; i < dimension; ++i) {
      ++uses[std::minmax({keyOf(facet[i]), keyOf(facet[(i + dimension - 2) % 3])})];
    }
  }
  return std::count_if(uses.begin(), uses.end(), [](auto& use) { return use.second != 2; });
}

// The farthest that the first corner or the centre of some facets is from others.
double farthestFrom(const std::vector<Facet>& facets, const std::vector<Facet>& others,
                    bool ofCentres) {
  const BoxTree tree(others);
  double farthest = 0;
  for (const Facet& facet : facets) {
    const Vector3 place = ofCentres ? centreOf(facet, 3) : facet[0];
    double nearest = HUGE_VAL;
    for (const int other : tree.within(place, 0.02)) {
      nearest = std::min(nearest, (nearestOn(others[other], place) - place).norm());
    }
    farthest = std::max(farthest, nearest);
  }
  return farthest;
}

TEST(FineWalls, MergedFacetsStayClosedAndWithinTheTolerance) {
  Random random(3, 0, Random::Places);
  for (const int dimension : {2, 3, 3}) {
    const Vector3 stretch = Vector3::Ones() + 0.3 * random.inCube();
    const std::vector<Facet> fine =
        transformed(roundShell(dimension, 40), Eigen::Affine3d(Eigen::Scaling(stretch)));
    std::vector<std::vector<Facet>> merged = {fine};
    decimate(merged, {true}, {dimension, 0.2, 0.006});
    EXPECT_LT(merged[0].size(), fine.size() / 5);
    EXPECT_LT(farthestFrom(fine, merged[0], false), 0.006);
    // This is the room that seeding leaves.
    EXPECT_LT(farthestFrom(fine, merged[0], true), 1.5 * 0.006);
    EXPECT_LT(farthestFrom(merged[0], fine, true), 1.5 * 0.006);
    EXPECT_EQ(openRidgesOf(merged[0], dimension), 0);
  }
}

TEST(FineWalls, TwoWallsThatMeetAtTheirRimsKeepThem) {
  std::vector<std::vector<Facet>> halves(2);
  for (const Facet& facet : roundShell(3, 30)) {
    halves[centreOf(facet, 3).x() > 1e-9 ? 1 : 0].push_back(facet);
  }
  decimate(halves, {true, true}, {3, 0.2, 0.006});
  halves[0].insert(halves[0].end(), halves[1].begin(), halves[1].end());
  EXPECT_LT(halves[0].size(), 4000U);
  EXPECT_EQ(openRidgesOf(halves[0], 3), 0);
}

// Its outer grains lie just within the unit sphere.
Model sandInShell(int dimension) {
  Random random(5, 0, Random::Places);
  Points grains;
  while (grains.size() < 4000) {
    const Vector3 place = random.inCube().cwiseProduct(Vector3(1, 1, dimension - 2));
    if (place.norm() < 1 && place.y() < -0.3) {
      grains.push_back(place.norm() > 0.97 ? Vector3(0.998 * place.normalized()) : place);
    }
  }
  Model model = modelOf(dimension, {pointBody(grains, sand())});
  model.gravity = {0, -10, 0};
  Wall& shell = model.walls.emplace_back();
  shell.facets = roundShell(dimension, 50);
  shell.friction = 0.3;
  shell.angularVelocity.z() = 0.3;
  return model;
}

TEST(FineWalls, HoldSandOfARunThatHadNoWall) {
  for (const int dimension : {2, 3}) {
    Model model = sandInShell(dimension);
    const std::vector<Wall> walls = std::exchange(model.walls, {});
    model.start = startFrom(mpm::simulate(model, mpmSettings(0.15))->frame());
    model.walls = walls;
    const Frame frame = frameAt(*mpm::simulate(model, mpmSettings(0.15)), 0.2);
    EXPECT_LT(frame.positions.colwise().norm().maxCoeff(), 1) << dimension;
  }
}

TEST(FineWalls, LeaveTheSandOfTheirOwnRunWhereItIs) {
  for (const int dimension : {2, 3}) {
    Model model = sandInShell(dimension);
    model.walls[0].angularVelocity.setZero();
    const Frame frame = frameAt(*mpm::simulate(model, mpmSettings(0.15)), 0.2);
    model.start = startFrom(frame);
    const Frame first = mpm::simulate(model, mpmSettings(0.15))->frame();
    EXPECT_LT((first.positions - frame.positions).cwiseAbs().maxCoeff(), 1e-6) << dimension;
  }
}

TEST(FineWalls, HoldSandThatStartsAtTheirSurfaceAndBearItsWeight) {
  for (const int dimension : {2, 3}) {
    const Model model = sandInShell(dimension);
    const auto run = mpm::simulate(model, mpmSettings(0.15));
    const Frame frame = frameAt(*run, 0.5);
    EXPECT_LT(frame.positions.colwise().norm().maxCoeff(), 1) << dimension;
    const Vector3 weight = total(frame, "Mass") * model.gravity;
    EXPECT_LT(
        (totalVector(frame, "Wall0Force") + totalVector(frame, "Momentum") / 0.5 - weight).norm(),
        1e-3 * weight.norm());
    EXPECT_GT(values(frame, "Displacement").row(1).mean(), -0.1);
  }
}

}  // namespace
}  // namespace pm::test
