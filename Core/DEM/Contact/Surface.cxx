#include "Core/DEM/Contact/Surface.h"

#include <algorithm>

namespace pm::dem {

double dampingRatioFor(double restitution) {
  constexpr double leastRestitution = 0.02;  // 0 would take endless damping, and endless steps.

  double low = 0;
  double high = 100;
  for (int halving = 0; halving < 50; ++halving) {
    const double middle = (low + high) / 2;
    (lossFor(middle) < -std::log(std::max(restitution, leastRestitution)) ? low : high) = middle;
  }
  return low;
}

}  // namespace pm::dem
