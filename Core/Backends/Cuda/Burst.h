#pragma once

#include "Core/Backends/Cuda/DeviceArray.h"
#include "Core/Stepping/Burst.h"

namespace pm::PM_THREAD_LANES {

struct BurstProgress {
  int isHalted = 0;
  int passes = 0;     ///< That have been judged.
  double memory = 0;  ///< What a judge leaves for the next.
};

/// Keeps the total of a pass, and halts the burst unless judge(total, memory) holds.
template <class Tally, class Judge>
struct JudgeThread {
  const Tally* parts;
  int partCount;
  Tally* kept;
  BurstProgress* progress;
  Judge judge;

  PM_PORTABLE void operator()(int /*index*/) const {
    Tally total{};
    for (int part = 0; part < partCount; ++part) {
      total.include(parts[part]);
    }
    *kept = total;
    ++progress->passes;
    progress->isHalted = judge(total, progress->memory) ? 0 : 1;
  }
};

class Burst {
 public:
  /// Calls launch(step, progress) for each step, waits once, and returns how many passes were made.
  /// Halting skips kernels but no copies, so those may only fill what each pass fills anew.
  template <class Launch>
  int take(std::size_t steps, const Launch& launch) {
    progress_.assign(1, {});
    {
      const Scope scope(progress_.raw());
      for (std::size_t step = 0; step < steps; ++step) {
        launch(step, progress_.raw());
      }
    }
    return progress_.at(0).passes;
  }

 private:
  struct Scope {
    explicit Scope(const BurstProgress* progress) { haltFlag = &progress->isHalted; }
    Scope(const Scope&) = delete;
    Scope& operator=(const Scope&) = delete;
    ~Scope() { haltFlag = nullptr; }
  };

  DeviceArray<BurstProgress> progress_;
};

}  // namespace pm::PM_THREAD_LANES
