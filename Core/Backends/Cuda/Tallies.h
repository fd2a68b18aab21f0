#pragma once

#include "Core/Backends/Cuda/Burst.h"
#include "Core/Simd/ThreadLanes.h"

namespace pm::PM_THREAD_LANES {

struct Count {
  int value = 0;
  PM_PORTABLE void include(const Count& other) { value += other.value; }
};

struct Largest {
  float value = 0;
  PM_PORTABLE void include(const Largest& other) { raiseTo(value, other.value); }
};

template <class Tally>
struct TotalThread {
  const Tally* parts;
  PM_PORTABLE void operator()(int index, Tally& tally) const { tally.include(parts[index]); }
};

/// The sums and extremes that kernels report. Each thread has a tally of its own, and they are
/// joined by Tally::include in a fixed order, so a total is the same in every run.
template <class Tally>
class Tallies {
 public:
  /// Calls body(index, tally).
  template <class Body>
  void launchThreads(int count, const Body& body) {
    // With more for each thread, less time goes into joining, and more into the last blocks.
    constexpr int leastParts = 4096;
    const int inPart = threadsInBlock * std::clamp(count / threadsInBlock / leastParts, 1, 8);
    if (count > 0) {
      Tally* const parts = addParts(dividedUp(count, inPart));
      timed(typeid(Body).name(), [&] { startTallied(count, inPart, body, parts); });
    }
  }

  /// Calls body(team, the floats that it shares, tally).
  template <class Body>
  void launchTeams(int count, int sharedFloats, const Body& body) {
    if (count > 0) {
      Tally* const parts = addParts(count);
      timed(typeid(Body).name(), [&] { startTeams(count, sharedFloats, body, parts); });
    }
  }

  /// Waits for the total of all that was launched since the last.
  Tally take() {
    const int count = joinInto(totals_.get());
    if (count > 0) {
      waitForKernels();
    }
    Tally total{};
    std::for_each(totals_.get(), totals_.get() + count,
                  [&](const Tally& part) { total.include(part); });
    return total;
  }

  /// In its place, for one step of a burst: the total stays on the device, and is judged there.
  template <class Judge>
  void keep(std::size_t step, BurstProgress* progress, const Judge& judge) {
    kept_.extend(longestBurst);
    totalsOnDevice_.extend(mostTotals);
    const int count = joinInto(totalsOnDevice_.raw());
    PM_THREAD_LANES::launchThreads(
        1, JudgeThread<Tally, Judge>{totalsOnDevice_.raw(), count, keptAt(step), progress, judge});
  }
  Tally* keptAt(std::size_t step) { return kept_.raw() + step; }
  std::vector<Tally> kept(int steps) const { return kept_.firstOnHost(steps); }

 private:
  static constexpr int mostTotals = 64;

  struct Release {
    void operator()(Tally* memory) const noexcept { releasePinned(memory); }
  };

  Tally* addParts(int count) {
    parts_.extend(count_ + count);
    return parts_.raw() + std::exchange(count_, count_ + count);
  }

  // Returns how many totals there are.
  int joinInto(Tally* totals) {
    const int count = std::exchange(count_, 0);
    const int inPart = std::max(dividedUp(count, mostTotals), threadsInBlock);
    if (count > 0) {
      timed("Totals",
            [&] { startTallied(count, inPart, TotalThread<Tally>{parts_.raw()}, totals); });
    }
    return dividedUp(count, inPart);
  }

  int count_ = 0;
  DeviceArray<Tally> parts_, totalsOnDevice_, kept_;
  std::unique_ptr<Tally, Release> totals_{
      static_cast<Tally*>(allocatePinned(mostTotals * sizeof(Tally)))};
};

}  // namespace pm::PM_THREAD_LANES
