#pragma once

#include <chrono>

namespace pm {

/// The memory of the machine, or the limit of this process or its container if that is lower.
double usableBytes();

/// What the memory of this process has grown by since this was made.
class MemoryGauge {
 public:
  MemoryGauge();

  double bytes() const;

  /// To be called often. It takes at most a fiftieth of the time.
  void notePeak();
  double peak() const { return peak_; }

 private:
  double start_;
  double peak_ = 0;
  std::chrono::steady_clock::time_point due_;
};

}  // namespace pm
