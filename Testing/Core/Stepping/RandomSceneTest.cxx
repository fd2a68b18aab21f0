#include <gtest/gtest.h>

#include "Core/Model/Error.h"
#include "Testing/Core/RandomScene.h"

// Scenes drawn from a seed. The preset "sanitize" runs them under the sanitizers.
namespace pm::test {
namespace {

TEST(RandomScenes, FreeBodiesKeepTheirMassAndGainMomentumOnlyByGravity) {
  for (int seed = 0; seed < 24; ++seed) {
    const RandomScene scene(seed);
    const auto simulation = scene.start();
    const Frame first = simulation->frame();
    const Frame last = frameAt(*simulation, 0.05);
    const double mass = total(first, "Mass");
    EXPECT_EQ(total(last, "Mass"), mass) << seed;
    const Vector3 gain = totalVector(last, "Momentum") - totalVector(first, "Momentum");
    EXPECT_LT((gain / mass - 0.05 * scene.model.gravity).norm(), 1e-3) << seed;
  }
}

TEST(RandomScenes, NothingLeavesAClosedBoxOrGainsEnergy) {
  for (int seed = 200; seed < 216; ++seed) {
    RandomScene scene(seed);
    const Box box = scene.enclose();
    const auto simulation = scene.start();
    const auto energyOf = [](const Frame& frame) {
      return total(frame, "KineticEnergy") + total(frame, "ElasticEnergy") +
             total(frame, "PotentialEnergy");
    };
    const Frame first = simulation->frame();
    const double scale = energyOf(first) + 0.1 * total(first, "Mass") * scene.model.gravity.norm();
    for (const double time : {0.03, 0.06, 0.09}) {
      const Frame frame = frameAt(*simulation, time);
      EXPECT_LT(energyOf(frame), energyOf(first) + 0.01 * scale) << seed;
      EXPECT_EQ(total(frame, "Mass"), total(first, "Mass")) << seed;
      const Box filled(frame.positions.rowwise().minCoeff(), frame.positions.rowwise().maxCoeff());
      EXPECT_TRUE(box.contains(filled)) << seed;
    }
  }
}

TEST(RandomScenes, BodiesThatOverlapHaveTheirMassOnce) {
  for (int seed = 300; seed < 316; ++seed) {
    RandomScene scene(seed);
    scene.model.bodies.resize(1);
    const double once = total(scene.start()->frame(), "Mass");
    // The second covers half of the first, so together they fill half as much again.
    Body other = scene.model.bodies[0];
    const Facet& side = other.shape.boundary[0];
    const Vector3 normal = areaVector(side, scene.model.dimension).normalized();
    double width = 0;
    for (const Facet& facet : other.shape.boundary) {
      width = std::max(width, std::abs(normal.dot(facet[0] - side[0])));
    }
    other.shape.boundary = transformed(other.shape.boundary,
                                       Eigen::Affine3d(Eigen::Translation3d(width / 2 * normal)));
    scene.model.bodies.push_back(other);
    if (typeOf(other.material).demForm != DemForm::SpringLattice) {
      EXPECT_NEAR(total(scene.start()->frame(), "Mass") / once, 1.5, 0.02) << seed;
    }
  }
}

TEST(RandomScenes, AnEquilibriumIsTheSameWhenMovedTurnedOrMirrored) {
  for (int seed = 0; seed < 8; ++seed) {
    const auto answer = [&](int pose) {
      const RandomBracket bracket(seed, pose);
      const Frame frame = frameAt(*bracket.settle(), 1);
      const auto volumes = values(frame, "Volume").array();
      return Eigen::Array2d(
          values(frame, "Displacement").colwise().norm().maxCoeff(),
          std::sqrt((volumes * values(frame, "VonMisesStress").array().square()).sum()));
    };
    const Eigen::Array2d change = (answer(1 + seed / 2) / answer(0) - 1).abs();
    EXPECT_LT(change.maxCoeff(), 0.01) << seed;
  }
}

TEST(RandomScenes, ACheckpointGivesAnotherSimulationTheSameFrames) {
  for (int seed = 100; seed < 124; ++seed) {
    RandomScene scene(seed);
    scene.addConstraints();
    const auto first = scene.start();
    const auto second = scene.start();
    first->advanceTo(0.03);
    second->restore(first->save());
    second->setThreads(2);
    EXPECT_EQ(differences(frameAt(*first, 0.05), frameAt(*second, 0.05)),
              std::vector<std::string>())
        << seed;
  }
}

TEST(RandomScenes, AHostileValueGivesAnErrorOrFiniteFrames) {
  int refused = 0;
  for (int seed = 0; seed < 400; ++seed) {
    RandomScene scene(seed);
    scene.addConstraints();
    scene.spoil();
    try {
      const auto simulation = scene.start();
      EXPECT_TRUE(simulation->frame().positions.allFinite()) << seed;
      int steps = 0;
      if (simulation->advanceTo(0.002, [&] { return ++steps < 20; })) {
        EXPECT_TRUE(simulation->frame().positions.allFinite()) << seed;
      }
    } catch (const Error&) {
      ++refused;
    }
  }
  EXPECT_GT(refused, 200);
  EXPECT_LT(refused, 400);
}

}  // namespace
}  // namespace pm::test
