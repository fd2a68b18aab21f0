#include <gmock/gmock.h>

#include <atomic>
#include <filesystem>
#include <fstream>
#include <limits>
#include <random>

#include "Core/Parallel/Buffer.h"
#include "Core/Platform/ControlGroup.h"
#include "Core/Platform/Interruption.h"
#include "Core/Platform/Threads.h"

namespace pm::test {
namespace {

ControlGroupLimits limitsWith(const std::map<std::string, std::string>& files) {
  const std::filesystem::path root = testing::TempDir() + "groups" + std::to_string(getpid());
  for (const auto& [name, content] : files) {
    std::filesystem::create_directories((root / name).parent_path());
    std::ofstream(root / name) << content;
  }
  const ControlGroupLimits limits = controlGroupLimits(root);
  std::filesystem::remove_all(root);
  return limits;
}

TEST(ControlGroup, TheTightestLimitOnTheWayDownCounts) {
  const ControlGroupLimits limits =
      limitsWith({{"proc/self/cgroup", "0::/jobs/7\n"},
                  {"sys/fs/cgroup/memory.max", "max\n"},
                  {"sys/fs/cgroup/cpu.max", "max 100000\n"},
                  {"sys/fs/cgroup/jobs/memory.max", "1000000\n"},
                  {"sys/fs/cgroup/jobs/7/memory.max", "2000000\n"},
                  {"sys/fs/cgroup/jobs/7/cpu.max", "250000 100000\n"}});
  EXPECT_EQ(limits.bytes, 1e6);
  EXPECT_EQ(limits.cores, 2.5);
}

TEST(ControlGroup, AContainerOfVersion1SeesItsLimitAtTheTop) {
  const ControlGroupLimits limits =
      limitsWith({{"proc/self/cgroup", "4:memory:/docker/ab\n3:cpu,cpuacct:/docker/ab\n"},
                  {"sys/fs/cgroup/memory/memory.limit_in_bytes", "536870912\n"},
                  {"sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "-1\n"},
                  {"sys/fs/cgroup/cpu,cpuacct/cpu.cfs_period_us", "100000\n"}});
  EXPECT_EQ(limits.bytes, 1 << 29);
  EXPECT_EQ(limits.cores, HUGE_VAL);
}

TEST(ParallelFor, RunsEachTaskOnceWithMoreThreadsThanCoresAndWithinATask) {
  std::mt19937 random(1);
  for (int trial = 0; trial < 2000; ++trial) {
    std::vector<std::atomic<int>> runs(random() % 40);
    parallelFor(static_cast<int>(runs.size()), 1 + trial % 9,
                [&](int task) { parallelFor(3, 2, [&](int /*part*/) { ++runs[task]; }); });
    ASSERT_TRUE(std::all_of(runs.begin(), runs.end(), [](auto& count) { return count == 3; }));
  }
}

TEST(ParallelFor, CanBeInterrupted) {
  int runs = 0;
  const InterruptibleScope scope([] { return false; });
  EXPECT_THROW(parallelFor(1000, 1, [&](int /*task*/) { ++runs; }), Interrupted);
  EXPECT_EQ(runs, 0);
}

TEST(ParallelFor, TakesDenormalsForZeroOnEveryThreadAndOnlyWithin) {
  const volatile float least = std::numeric_limits<float>::min();
  for (const int threads : {1, 3}) {
    std::vector<float> halves(300, 1);
    parallelFor(300, threads, [&](int task) { halves[task] = least / 2; });
    EXPECT_THAT(halves, testing::Each(0));
    EXPECT_GT(least / 2, 0);
  }
}

TEST(Buffer, GivesNoMoreThanItHolds) {
  Buffer buffer;
  buffer.put(std::size_t{1} << 61);
  buffer.put(1.0F);
  EXPECT_THROW(buffer.takeList<double>(), std::length_error);
  EXPECT_THROW(buffer.take<double>(), std::length_error);
  EXPECT_EQ(buffer.take<float>(), 1);
}

}  // namespace
}  // namespace pm::test
