#pragma once

#include <deque>

#include "Core/Platform/Portable.h"

// A burst is a row of equal steps that a device takes without the host. After each pass the device
// itself judges whether the step still fits and its lists still hold, and skips the rest if not.
namespace pm {

constexpr int longestBurst = 128;

/// A step of a burst, and the range of the longest stable step in which it is the one to take.
struct PlannedStep {
  double size;
  double leastLimit;
  double mostLimit;

  PM_PORTABLE bool suits(double limit) const { return limit >= leastLimit && limit <= mostLimit; }
};

/// The first of what was computed ahead, or else what `compute` gives.
template <class Result, class Compute>
Result nextOr(std::deque<Result>& ahead, const Compute& compute) {
  if (ahead.empty()) {
    return compute();
  }
  Result first = std::move(ahead.front());
  ahead.pop_front();
  return first;
}

}  // namespace pm
