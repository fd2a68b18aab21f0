#include <gtest/gtest.h>

// The kernels' own code, with a single lane.
#define PM_THREAD_LANES oneLane
#include "Core/MPM/Transfer/ParticleLanes.h"
#include "Core/Materials/Rigid.h"

namespace pm::oneLane {
namespace {

struct Ageing : materials::Rigid {
  static constexpr std::array columns = {materials::StateColumn{"Age"}};

  template <class T, int D>
  static void update(T* state, const T* /*constants*/, const materials::Step<T, D>& step) {
    state[0] += step.dt;
  }
};

TEST(MaterialPointKernel, GivesALawTheLengthOfTheStepThatEnds) {
  constexpr mpm::Layout layout{2};
  std::vector<float> particle(layout.lawRow() + 1);
  std::vector<float*> rows;
  rows.reserve(particle.size());
  for (float& number : particle) {
    rows.push_back(&number);
  }
  const std::vector<float> tileAtRest(layout.tileFloats());
  const mpm::Constant mobility{-1, 1};
  mpm::RunTask task{};
  task.rows = rows.data();
  task.count = 1;
  task.spline = mpm::quadratic;
  task.constants = &mobility;
  task.from[mpm::Motion] = tileAtRest.data();
  task.scatterStep = 8;
  for (const float step : {0.25F, 0.5F}) {
    task.gatherStep = step;
    Peaks peaks;
    LawGroup<2, Ageing>(task, 0).advance(peaks);
  }
  EXPECT_EQ(particle[layout.lawRow()], 0.75F);
}

}  // namespace
}  // namespace pm::oneLane
