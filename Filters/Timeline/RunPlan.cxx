#include "Filters/Timeline/RunPlan.h"

#include <algorithm>
#include <cmath>
#include <iomanip>

#include "Core/Model/Error.h"
#include "Filters/Timeline/Timeline.h"

namespace pm {

double RunPlan::stepsInFrame() const {
  return step > 0 ? std::max(std::ceil(interval / step * (1 - 1e-12) - 1e-6), 1.0) : 0;
}

double RunPlan::mebibytes() const {
  const double checkpoints =
      std::min(checkpointBytes * lastFrame, cacheBytes / Timeline::checkpointPart);
  const double cached =
      std::clamp(cacheBytes, frameBytes, frameBytes * (lastFrame + 1) + checkpoints);
  return std::ceil(std::max(seedingBytes, solverBytes + cached) / (1 << 20));
}

std::vector<std::string> RunPlan::warnings(bool isStepTyped) const {
  const double steps = stepsInFrame() * lastFrame;
  if (steps < 1e8 && steps * particles < 1e13) {
    return {};
  }
  return {text(std::setprecision(3), "Reaching EndTime takes about ", steps, " steps of ", step,
               " on ", particles, " particles, which is hours or days. Lower EndTime, ",
               isStepTyped ? "or raise TimeStep."
                           : "use a coarser resolution or a softer material, or for the settled "
                             "state set Analysis to Equilibrium. Check too that lengths and "
                             "moduli are in the same units.")};
}

}  // namespace pm
