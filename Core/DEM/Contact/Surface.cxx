#include "Core/DEM/Contact/Surface.h"

#include <algorithm>

namespace pm::dem {

namespace {

// −ln e for a contact that ends when its force does (Schwager and Pöschel, 2007).
double lossFor(double ratio) {
  const double root = std::sqrt(std::abs(1 - ratio * ratio));
  return root < 1e-6 ? 2 : 2 * ratio * (ratio < 1 ? std::acos(ratio) : std::acosh(ratio)) / root;
}

}  // namespace

double restitutionFor(double dampingRatio) { return std::exp(-lossFor(dampingRatio)); }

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
