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
