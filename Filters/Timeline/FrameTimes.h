#pragma once

#include <vector>

namespace pm {

/// The frames that an analysis shows, at whole multiples of an interval.
struct FrameTimes {
  int first;
  int last;
  double interval;

  /// These throw Error for a property that is out of range.
  static FrameTimes ofModes(int count);
  static FrameTimes ofLoadSteps(int count);
  static FrameTimes ofMotion(double endTime, double frameInterval);

  std::vector<double> all() const;
  int nearestTo(double time) const;
};

}  // namespace pm
