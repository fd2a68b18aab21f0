#pragma once

#include <string>
#include <vector>

namespace pm {

/// What a run will take, as far as its frame 0 tells.
struct RunPlan {
  double particles = 0;
  double step = 0;  ///< 0 in an equilibrium, or if nothing limits it.
  double interval = 0;
  int lastFrame = 0;
  double seedingBytes = 0;  ///< At its peak.
  double solverBytes = 0;
  double frameBytes = 0;
  double checkpointBytes = 0;
  double cacheBytes = 0;

  double stepsInFrame() const;
  double mebibytes() const;

  /// For a run that would take days.
  std::vector<std::string> warnings(bool isStepTyped) const;
};

}  // namespace pm
