#pragma once

#include "Core/Math/Scalar.h"

// Johnson, Kendall and Roberts (1971), in units of the pull-off force and of the gap at which the
// contact breaks. With p² the contact's radius over that at the break, the overlap is (p⁴ − 4p)/3
// and the force p⁶/9 − 2p³/3. The first term of each is Hertz's for that radius.
namespace pm::dem::law {

/// Under no force, p³ = 6.
constexpr double restingHertzOverlap = 3.634;

template <class T>
struct Adhesion {
  T hertzOverlap;
  T pull;
  T energy;  ///< What the pull adds to that of Hertz's spring, from the first touch on.
};

/// For an overlap of −1 or more.
template <class T>
PM_PORTABLE Adhesion<T> adhesionAt(T overlap) {
  // With t = p − 1 this is t·√((t + 2)² + 2), which has no double root at the break.
  const T root = sqrt(max(T(3.0) * (overlap + T(1.0)), T(0.0)));
  T t = root / (T(1.0) + sqrt(T(1.5) + root));
  for (int round = 0; round < 2; ++round) {
    const T squared = (t + T(2.0)) * (t + T(2.0)) + T(2.0);
    t = t - (t * squared - root * sqrt(squared)) / (squared + t * (t + T(2.0)));
  }
  const T p = T(1.0) + t;
  const T cube = p * p * p;
  constexpr double atTouch = -0.84661389438304;  // −(2/15)·4^(4/3)
  return {p * cube * T(1.0 / 3), T(2.0 / 3) * cube,
          p * cube * (T(2.0 / 9) - T(4.0 / 27) * cube) - T(atTouch)};
}

}  // namespace pm::dem::law
