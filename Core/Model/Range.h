#pragma once

#include "Core/Model/Error.h"

namespace pm {

/// The values that a parameter may take.
struct Range {
  enum Ends { Closed, BelowHigh, Open };

  double low;
  double high;
  const char* words;  ///< They complete "It must be".
  Ends ends = Closed;

  constexpr bool holds(double x) const {
    return (ends == Open ? x > low : x >= low) && (ends == Closed ? x <= high : x < high);
  }
};

// Far wider than any unit system needs, and narrow enough for products to stay finite.
inline constexpr Range positive{1e-30, 1e30, "greater than 0 (from 1e-30 to 1e30)"};
inline constexpr Range notNegative{0, 1e30, "0 or more (up to 1e30)"};
inline constexpr Range anyFinite{-1e30, 1e30, "a finite number (up to 1e30)"};
inline constexpr Range zeroToOne{0, 1, "from 0 to 1"};

inline void checkParameter(const std::string& name, double value, const Range& range = anyFinite) {
  if (!range.holds(value)) {
    throw Error(name, " is ", value, ". It must be ", range.words, ".");
  }
}

template <class Vector>
void checkVector(const std::string& name, const Vector& vector) {
  for (const double component : vector) {
    checkParameter(name, component);
  }
}

}  // namespace pm
