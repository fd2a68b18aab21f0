#pragma once

#include <cstring>

#include "Core/Math/Tensor.h"

// One thread as a single lane, so that the kernels' code serves it as it serves a CPU's lanes.
// The build defines PM_THREAD_LANES as its namespace, which stands in for one of Highway's.
#define HWY_NAMESPACE PM_THREAD_LANES
#define HWY_BEFORE_NAMESPACE() static_assert(true)
#define HWY_AFTER_NAMESPACE() static_assert(true)
#define PM_OUT_OF_LINE PM_PORTABLE inline

namespace pm::PM_THREAD_LANES {

struct Truth {
  bool holds;
  PM_PORTABLE friend Truth operator&(Truth a, Truth b) { return {a.holds && b.holds}; }
  PM_PORTABLE friend Truth operator|(Truth a, Truth b) { return {a.holds || b.holds}; }
  PM_PORTABLE friend Truth operator!(Truth a) { return {!a.holds}; }
};

template <class Real>
struct Lane {
  using Mask = Truth;
  static constexpr int count = 1;
  Real raw;

  Lane() = default;
  PM_PORTABLE Lane(double value) : raw(static_cast<Real>(value)) {}
  PM_PORTABLE static Lane countingFrom(int first) { return first; }
  PM_PORTABLE static Lane load(const Real* from) { return *from; }
  template <class Index>
  PM_PORTABLE static Lane gather(const Real* base, const Index* index) {
    return base[*index];
  }
  PM_PORTABLE void store(Real* to) const { *to = raw; }
  PM_PORTABLE static bool any(Truth mask) { return mask.holds; }
  PM_PORTABLE Real sum() const { return raw; }
  PM_PORTABLE Real largest() const { return raw; }

  PM_PORTABLE friend Lane operator+(Lane a, Lane b) { return a.raw + b.raw; }
  PM_PORTABLE friend Lane operator-(Lane a, Lane b) { return a.raw - b.raw; }
  PM_PORTABLE friend Lane operator*(Lane a, Lane b) { return a.raw * b.raw; }
  PM_PORTABLE friend Lane operator/(Lane a, Lane b) { return a.raw / b.raw; }
  PM_PORTABLE friend Lane operator-(Lane a) { return -a.raw; }
  PM_PORTABLE Lane& operator+=(Lane other) { return *this = *this + other; }
  PM_PORTABLE Lane& operator-=(Lane other) { return *this = *this - other; }
  PM_PORTABLE Lane& operator*=(Lane other) { return *this = *this * other; }
  PM_PORTABLE friend Truth operator<(Lane a, Lane b) { return Truth{a.raw < b.raw}; }
  PM_PORTABLE friend Truth operator>(Lane a, Lane b) { return Truth{a.raw > b.raw}; }
  PM_PORTABLE friend Lane min(Lane a, Lane b) { return std::fmin(a.raw, b.raw); }
  PM_PORTABLE friend Lane max(Lane a, Lane b) { return std::fmax(a.raw, b.raw); }
  PM_PORTABLE friend Lane abs(Lane a) { return std::fabs(a.raw); }
  PM_PORTABLE friend Lane sqrt(Lane a) { return std::sqrt(a.raw); }
  PM_PORTABLE friend Lane floor(Lane a) { return std::floor(a.raw); }
  PM_PORTABLE friend Lane exp(Lane a) { return std::exp(a.raw); }
  PM_PORTABLE friend Lane expm1(Lane a) { return std::expm1(a.raw); }
  PM_PORTABLE friend Lane select(Truth condition, Lane yes, Lane no) {
    return condition.holds ? yes : no;
  }
};

using Floats = Lane<float>;
using Doubles = Lane<double>;
constexpr int lanes = 1;

PM_PORTABLE inline Doubles inverseSqrt(Doubles x) {
#ifdef __CUDA_ARCH__
  return rsqrt(x.raw);
#else
  return 1.0 / sqrt(x);
#endif
}

/// These three may meet other threads at the same address. The first two return what was there.
template <class Number>
PM_PORTABLE Number addAtomically(Number* total, Number value) {
#ifdef __CUDA_ARCH__
  return atomicAdd(total, value);
#else
  const Number before = *total;
  *total += value;
  return before;
#endif
}

PM_PORTABLE inline float exchangeAtomically(float* place, float value) {
#ifdef __CUDA_ARCH__
  return atomicExch(place, value);
#else
  const float before = *place;
  *place = value;
  return before;
#endif
}

/// NaN counts as infinite.
PM_PORTABLE inline void raiseAtomically(double* largest, double value) {
  if (!(value <= *largest)) {
    const double ordered = std::isnan(value) ? HUGE_VAL : value;
#ifdef __CUDA_ARCH__
    // The bits of positive numbers have their order, and those of negative ones the reverse.
    if (const long long bits = __double_as_longlong(ordered); bits >= 0) {
      atomicMax(reinterpret_cast<long long*>(largest), bits);
    } else {
      atomicMin(reinterpret_cast<unsigned long long*>(largest),
                static_cast<unsigned long long>(bits));
    }
#else
    *largest = ordered;
#endif
  }
}

template <class Real>
PM_PORTABLE void addLanesTo(double& total, Lane<Real> value) {
  if (value.raw != 0) {
    addAtomically<double>(&total, value.raw);
  }
}

}  // namespace pm::PM_THREAD_LANES
