#include "Core/Model/Schedule.h"

#include <algorithm>
#include <cmath>

#include "Core/Model/Error.h"

namespace pm {

Schedule::Schedule(const std::vector<double>& pairs) {
  if (pairs.empty() || pairs.size() % 2 != 0) {
    throw Error("Schedule has ", pairs.size(), " numbers. Give it (time, factor) pairs.");
  }
  for (std::size_t i = 0; i < pairs.size(); i += 2) {
    const double time = pairs[i];
    const double factor = pairs[i + 1];
    if (!std::isfinite(time) || !std::isfinite(factor)) {
      throw Error("Schedule holds (", time, ", ", factor, "). Use finite numbers.");
    }
    if (i > 0 && time < times_.back()) {
      throw Error("Schedule goes back in time, from ", times_.back(), " to ", time,
                  ". List its (time, factor) pairs in rising order of time.");
    }
    areas_.push_back(
        i == 0 ? 0 : areas_.back() + (time - times_.back()) * (factor + factors_.back()) / 2);
    times_.push_back(time);
    factors_.push_back(factor);
  }
}

double Schedule::factor(double time) const {
  const std::size_t next = std::upper_bound(times_.begin(), times_.end(), time) - times_.begin();
  if (next == 0 || next == times_.size()) {
    return next == 0 ? factors_.front() : factors_.back();
  }
  const double share = (time - times_[next - 1]) / (times_[next] - times_[next - 1]);
  return factors_[next - 1] + share * (factors_[next] - factors_[next - 1]);
}

double Schedule::area(double time) const {
  const auto next = std::upper_bound(times_.begin() + 1, times_.end(), time);
  const std::size_t knot = next - times_.begin() - 1;
  return areas_[knot] + (time - times_[knot]) * (factors_[knot] + factor(time)) / 2;
}

double Schedule::peak() const {
  const auto [lowest, highest] = std::minmax_element(factors_.begin(), factors_.end());
  return std::max(-*lowest, *highest);
}

double Schedule::steepest() const {
  double slope = 0;
  for (std::size_t i = 1; i < times_.size(); ++i) {
    if (times_[i] > times_[i - 1]) {
      slope =
          std::max(slope, std::abs(factors_[i] - factors_[i - 1]) / (times_[i] - times_[i - 1]));
    }
  }
  return slope;
}

bool Schedule::jumps() const {
  for (std::size_t i = 1; i < times_.size(); ++i) {
    if (times_[i] == times_[i - 1] && factors_[i] != factors_[i - 1]) {
      return true;
    }
  }
  return false;
}

}  // namespace pm
