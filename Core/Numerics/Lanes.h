#pragma once

#include <hwy/highway.h>

#include <hwy/contrib/math/math-inl.h>

#include <cstdint>

// Only for kernel files, which are compiled once for each instruction set (see Dispatch.h).
namespace pm::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

/// One SIMD register of `Real`, with the arithmetic of a plain number.
template <class Real>
struct Lanes {
  using Tag = hn::CappedTag<Real, 64 / sizeof(Real)>;
  using Mask = hn::Mask<Tag>;
  static constexpr int count = static_cast<int>(hn::MaxLanes(Tag()));

  hn::Vec<Tag> raw;

  Lanes() = default;
  Lanes(hn::Vec<Tag> value) : raw(value) {}
  Lanes(double value) : raw(hn::Set(Tag(), static_cast<Real>(value))) {}

  static Lanes load(const Real* from) { return hn::LoadU(Tag(), from); }
  void store(Real* to) const { hn::StoreU(raw, Tag(), to); }

  template <class Index>
  static Lanes gather(const Real* base, const Index* indices) {
    return hn::GatherIndex(Tag(), base, hn::LoadU(hn::RebindToSigned<Tag>(), indices));
  }
  static bool any(Mask mask) { return !hn::AllFalse(Tag(), mask); }

  Real sum() const { return hn::GetLane(hn::SumOfLanes(Tag(), raw)); }
  Real largest() const { return hn::GetLane(hn::MaxOfLanes(Tag(), raw)); }

  friend Lanes operator+(Lanes a, Lanes b) { return hn::Add(a.raw, b.raw); }
  friend Lanes operator-(Lanes a, Lanes b) { return hn::Sub(a.raw, b.raw); }
  friend Lanes operator*(Lanes a, Lanes b) { return hn::Mul(a.raw, b.raw); }
  friend Lanes operator/(Lanes a, Lanes b) { return hn::Div(a.raw, b.raw); }
  friend Lanes operator-(Lanes a) { return hn::Neg(a.raw); }
  friend Mask operator<(Lanes a, Lanes b) { return hn::Lt(a.raw, b.raw); }
  friend Mask operator>(Lanes a, Lanes b) { return hn::Gt(a.raw, b.raw); }
  Lanes& operator+=(Lanes other) { return *this = *this + other; }
  Lanes& operator-=(Lanes other) { return *this = *this - other; }
  Lanes& operator*=(Lanes other) { return *this = *this * other; }

  friend Lanes min(Lanes a, Lanes b) { return hn::Min(a.raw, b.raw); }
  friend Lanes max(Lanes a, Lanes b) { return hn::Max(a.raw, b.raw); }
  friend Lanes abs(Lanes a) { return hn::Abs(a.raw); }
  friend Lanes sqrt(Lanes a) { return hn::Sqrt(a.raw); }
  friend Lanes floor(Lanes a) { return hn::Floor(a.raw); }
  friend Lanes exp(Lanes a) { return hn::Exp(Tag(), a.raw); }
  friend Lanes expm1(Lanes a) { return hn::Expm1(Tag(), a.raw); }
  friend Lanes select(Mask condition, Lanes yes, Lanes no) {
    return hn::IfThenElse(condition, yes.raw, no.raw);
  }
};

using Floats = Lanes<float>;
using Doubles = Lanes<double>;

/// 1/√x to rounding, for x within the range of a float; a third of the cost of sqrt and divide.
inline Doubles inverseSqrt(Doubles x) {
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX2
  // The estimate y is good to 11 bits, so four terms of the series for (1 − e)^−½ finish it.
  const hn::Rebind<float, Doubles::Tag> narrow;
  const Doubles y =
      hn::PromoteTo(Doubles::Tag(), hn::ApproximateReciprocalSqrt(hn::DemoteTo(narrow, x.raw)));
  const Doubles e = 1.0 - x * (y * y);
  return y + y * e * (1.0 / 2 + 3.0 / 8 * e + e * e * (5.0 / 16 + 35.0 / 128 * e));
#else
  return 1.0 / sqrt(x);
#endif
}

}  // namespace pm::HWY_NAMESPACE
