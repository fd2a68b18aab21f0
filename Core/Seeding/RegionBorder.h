#pragma once

#include <optional>

#include "Core/Model/Region.h"

namespace pm {

/// The share of a way, from a place outside the region, at which it has just entered; nothing if it
/// ends outside. A region's own values are only a lower bound on that.
inline std::optional<double> entryInto(const Region& region, double tolerance, const Vector3& from,
                                       const Vector3& way) {
  if (region(from + way) > tolerance) {
    return std::nullopt;
  }
  double outside = 0;
  double inside = 1;
  for (int halving = 0; halving < 12; ++halving) {
    const double middle = (outside + inside) / 2;
    (region(from + middle * way) > tolerance ? outside : inside) = middle;
  }
  return inside;
}

}  // namespace pm
