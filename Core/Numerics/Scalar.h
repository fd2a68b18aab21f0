#pragma once

#include <cmath>

// The scalar twins of the operations in Lanes.h, so that one template serves both number types.
namespace pm {

using std::abs;
using std::exp;
using std::expm1;
using std::sqrt;

inline double min(double a, double b) { return b < a ? b : a; }
inline double max(double a, double b) { return a < b ? b : a; }
inline double select(bool condition, double yes, double no) { return condition ? yes : no; }

template <class T>
T clamp(T value, T low, T high) {
  return min(max(value, low), high);
}

}  // namespace pm
