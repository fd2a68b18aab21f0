#include <gmock/gmock.h>

#include "Core/Stepping/Backend.h"
#include "Testing/Core/Scenes.h"

namespace pm::test {
namespace {

Model wideJet() {
  Model model = modelOf(2, {solidBody(boxFacets({0, 0, 0}, {0.05, 0.2, 0}), liquid(1e4, 0, 1000))});
  model.bodies[0].velocity = {2, 0, 0};
  model.bodies[0].insertion.streams = true;
  return model;
}

TEST(Inflow, AStreamStopsAtTheLimitOfMemoryUnlessAnOutletDrainsIt) {
  mpm::Settings settings = mpmSettings(0.01);
  settings.memory = 2e6;
  Model model = wideJet();
  const auto run = [&] { mpm::simulate(model, settings)->advanceTo(0.5); };
  EXPECT_THAT(errorOf(run), testing::HasSubstr("set StreamDuration"));
  Wall& outlet = model.walls.emplace_back();
  outlet.facets = {segment({0.2, -1, 0}, {0.2, 1, 0})};
  outlet.outlet = true;
  EXPECT_EQ(errorOf(run), "no error");
}

TEST(Inflow, ADeviceRefusesIt) {
  const device::Backend unused{};
  mpm::Settings settings = mpmSettings(0.01);
  settings.device = &unused;
  EXPECT_THAT(errorOf([&] { mpm::simulate(wideJet(), settings); }),
              testing::HasSubstr("Device CUDA has no Stream"));
}

}  // namespace
}  // namespace pm::test
