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

// These two are a bit or two off, and have no slow path for a zero.
PM_PORTABLE inline float quickQuotient(float above, float below) {
#ifdef __CUDA_ARCH__
  return __fdividef(above, below);
#else
  return above / below;
#endif
}

PM_PORTABLE inline float quickRoot(float value) {
#ifdef __CUDA_ARCH__
  asm("sqrt.approx.ftz.f32 %0, %0;" : "+f"(value));
  return value;
#else
  return std::sqrt(value);
#endif
}

template <class Real, bool IsQuick = false>
struct Lane {
  using Mask = Truth;
  static constexpr int count = 1;
  Real raw;

  Lane() = default;
  template <class Number, std::enable_if_t<std::is_arithmetic_v<Number>, int> = 0>
  PM_PORTABLE Lane(Number value) : raw(static_cast<Real>(value)) {}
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
  PM_PORTABLE friend Lane operator/(Lane a, Lane b) {
    return IsQuick ? quickQuotient(a.raw, b.raw) : a.raw / b.raw;
  }
  PM_PORTABLE friend Lane operator-(Lane a) { return -a.raw; }
  PM_PORTABLE Lane& operator+=(Lane other) { return *this = *this + other; }
  PM_PORTABLE Lane& operator-=(Lane other) { return *this = *this - other; }
  PM_PORTABLE Lane& operator*=(Lane other) { return *this = *this * other; }
  PM_PORTABLE friend Truth operator<(Lane a, Lane b) { return Truth{a.raw < b.raw}; }
  PM_PORTABLE friend Truth operator>(Lane a, Lane b) { return Truth{a.raw > b.raw}; }
  PM_PORTABLE friend Lane min(Lane a, Lane b) { return std::fmin(a.raw, b.raw); }
  PM_PORTABLE friend Lane max(Lane a, Lane b) { return std::fmax(a.raw, b.raw); }
  PM_PORTABLE friend Lane abs(Lane a) { return std::fabs(a.raw); }
  PM_PORTABLE friend Lane sqrt(Lane a) { return IsQuick ? quickRoot(a.raw) : std::sqrt(a.raw); }
  PM_PORTABLE friend Lane floor(Lane a) { return std::floor(a.raw); }
  PM_PORTABLE friend Lane exp(Lane a) { return std::exp(a.raw); }
  PM_PORTABLE friend Lane expm1(Lane a) { return std::expm1(a.raw); }
  PM_PORTABLE friend Lane log(Lane a) { return std::log(a.raw); }
  PM_PORTABLE friend Lane select(Truth condition, Lane yes, Lane no) {
    return condition.holds ? yes : no;
  }
};

using Floats = Lane<float>;
using QuickFloats = Lane<float, true>;
using Doubles = Lane<double>;
constexpr int lanes = 1;

PM_PORTABLE inline Doubles inverseSqrt(Doubles x) {
#ifdef __CUDA_ARCH__
  return rsqrt(x.raw);
#else
  return 1.0 / sqrt(x);
#endif
}

/// These two may meet other threads at the same address, and return what was there.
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
template <class Real>
PM_PORTABLE void raiseTo(Real& largest, Real value) {
  largest = value <= largest ? largest : value > largest ? value : static_cast<Real>(HUGE_VAL);
}

template <class Real>
PM_PORTABLE void addLanesTo(double& total, Lane<Real> value) {
  if (value.raw != 0) {
    addAtomically<double>(&total, value.raw);
  }
}

}  // namespace pm::PM_THREAD_LANES
