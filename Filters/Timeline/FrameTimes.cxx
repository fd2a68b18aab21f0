#include "Filters/Timeline/FrameTimes.h"

#include <cmath>

#include "Core/Model/Error.h"
#include "Core/Model/Range.h"

namespace pm {
namespace {

constexpr double mostFrames = 1e6;

}  // namespace

FrameTimes FrameTimes::ofModes(int count) {
  checkParameter("NumberOfModes", count, {1, 200, "from 1 to 200"});
  return {1, count, 1};
}

FrameTimes FrameTimes::ofLoadSteps(int count) {
  if (count < 1 || count > mostFrames) {
    throw Error("LoadSteps is ", count, ". It must be from 1 to ", mostFrames, ".");
  }
  return {0, count, 1.0 / count};
}

FrameTimes FrameTimes::ofMotion(double endTime, double frameInterval) {
  if (!(frameInterval > 0) || std::isinf(frameInterval)) {
    throw Error("FrameInterval is ", frameInterval, ". It must be greater than 0.");
  }
  if (!(endTime >= 0)) {
    throw Error("EndTime is ", endTime, ". It must be 0 or more.");
  }
  const double last = std::ceil(endTime / frameInterval - 1e-6);
  if (last > mostFrames) {
    throw Error("EndTime and FrameInterval make ", last, " frames, and the limit is ", mostFrames,
                ". Raise FrameInterval, or lower EndTime.");
  }
  return {0, static_cast<int>(last), frameInterval};
}

std::vector<double> FrameTimes::all() const {
  std::vector<double> times;
  for (int frame = first; frame <= last; ++frame) {
    times.push_back(frame * interval);
  }
  return times;
}

int FrameTimes::nearestTo(double time) const {
  return static_cast<int>(std::fmin(std::fmax(std::round(time / interval), first), last));
}

}  // namespace pm
