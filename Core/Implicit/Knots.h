#pragma once

#include <algorithm>

#include "Core/Model/Model.h"

namespace pm::statics {

/// The times at which a schedule of the model bends, in rising order. One that jumps gives a time
/// just before that as well.
inline std::vector<double> knotsOf(const Model& model) {
  std::vector<double> knots;
  const auto add = [&](const auto& items) {
    for (const auto& item : items) {
      const std::vector<double>& times = item.schedule.times();
      for (std::size_t i = 0; i < times.size(); ++i) {
        knots.push_back(i > 0 && times[i] == times[i - 1] ? times[i] * (1 - 1e-7) : times[i]);
      }
    }
  };
  add(model.loads);
  add(model.supports);
  add(model.walls);
  std::sort(knots.begin(), knots.end());
  knots.erase(std::unique(knots.begin(), knots.end()), knots.end());
  return knots;
}

}  // namespace pm::statics
