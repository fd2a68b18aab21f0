#pragma once

#include <cmath>
#include <type_traits>

#include "Core/Platform/Portable.h"

// The scalar twins of the operations in Lanes.h, so that one template serves both number types.
namespace pm {

using std::abs;
using std::exp;
using std::expm1;
using std::log;
using std::sqrt;

PM_PORTABLE inline double min(double a, double b) { return b < a ? b : a; }
PM_PORTABLE inline double max(double a, double b) { return a < b ? b : a; }
PM_PORTABLE inline double select(bool condition, double yes, double no) {
  return condition ? yes : no;
}

/// Whether a comparison of Ts holds in any lane.
template <class T, class Mask>
PM_PORTABLE bool anyOf(Mask mask) {
  if constexpr (std::is_arithmetic_v<T>) {
    return mask;
  } else {
    return T::any(mask);
  }
}

template <class T>
PM_PORTABLE T clamp(T value, T low, T high) {
  return min(max(value, low), high);
}

}  // namespace pm
