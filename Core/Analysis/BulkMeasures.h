#pragma once

#include <map>

#include "Core/Analysis/BulkPacking.h"
#include "Core/Analysis/MassFlow.h"
#include "Core/Stepping/Frame.h"

namespace pm::bulk {

/// The measures of a bulk solid in a region, frame by frame.
class Measures {
 public:
  /// Measures the next frame. Samples for the mixing index have `sampleSize` grains.
  void add(Snapshot snapshot, int sampleSize);

  int count() const { return static_cast<int>(rows_.size()); }

  /// For the first `frames` frames. Bodies below `bodyCount` have a column before they appear.
  std::vector<Array> columns(int frames, int bodyCount) const;

 private:
  struct Row {
    double time = 0;
    double mass = 0;
    double particles = 0;
    double flowRate = 0;
    double inflowRate = 0;
    double outflowRate = 0;
    double massIn = 0;
    double massOut = 0;
    Packing packing;
    double mixingIndex = 0;
    double slope = 0;
    Vector3 centre = Vector3::Zero();
    Vector3 velocity = Vector3::Zero();
    std::map<int, double> bodyMasses;
  };

  std::vector<Row> rows_;
  Snapshot last_;
  ThroughFlow throughFlow_;
};

}  // namespace pm::bulk
