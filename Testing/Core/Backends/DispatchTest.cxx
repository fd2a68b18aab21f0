#include <gmock/gmock.h>
#include <hwy/targets.h>

#include "Core/Stepping/Simulation.h"

namespace pm::test {
namespace {

// The tests that walk the sets would pass as well if all were the same one.
TEST(Dispatch, EveryKernelSetGivesItsNameAndARunTakesTheFastest) {
  std::vector<std::string> expected;
#if HWY_ARCH_X86_64
  if ((hwy::SupportedTargets() & HWY_AVX3) != 0) {
    expected.emplace_back("AVX-512");
  }
  if ((hwy::SupportedTargets() & HWY_AVX2) != 0) {
    expected.emplace_back("AVX2");
  }
#endif
  expected.emplace_back("portable");
  std::vector<std::string> found;
  for (const KernelSet& kernels : supportedKernelSets()) {
    found.push_back(kernels.name);
  }
  EXPECT_EQ(found, expected);
  EXPECT_EQ(RunSettings().kernels->name, expected.front());
}

}  // namespace
}  // namespace pm::test
