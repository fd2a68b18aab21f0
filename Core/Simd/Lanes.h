// Only for the kernels, which Highway includes again for each instruction set. A header that uses
// lanes therefore has this guard, and its code between HWY_BEFORE_NAMESPACE and
// HWY_AFTER_NAMESPACE. GCC gives that instruction set to neither friends nor their lambdas, so they
// need HWY_ATTR.
#if defined(PM_LANES_H) == defined(HWY_TARGET_TOGGLE)
#ifdef PM_LANES_H
#undef PM_LANES_H
#else
#define PM_LANES_H
#endif

#include <hwy/highway.h>

#include <hwy/contrib/math/math-inl.h>

#include <cstdint>

#include "Core/Math/Tensor.h"

#define PM_OUT_OF_LINE HWY_NOINLINE HWY_FLATTEN

HWY_BEFORE_NAMESPACE();
// Only for kernel files, which are compiled once for each instruction set (see KernelSet.h).
namespace pm::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

/// With AVX2, two registers go side by side: the laws are long chains of dependent operations, and
/// one chain would leave the processor waiting.
constexpr int parts = HWY_TARGET == HWY_AVX2 ? 2 : 1;

template <class Whole, class Make>
HWY_INLINE Whole byParts(const Make& make) {
  Whole whole;
  whole.raw[0] = make(0);
  if constexpr (parts == 2) {
    whole.raw[1] = make(1);
  }
  return whole;
}

template <class Tag>
struct LaneMask {
  hn::Mask<Tag> raw[parts];

  friend HWY_ATTR LaneMask operator&(const LaneMask& a, const LaneMask& b) {
    return byParts<LaneMask>([&](int p) HWY_ATTR { return hn::And(a.raw[p], b.raw[p]); });
  }
  friend HWY_ATTR LaneMask operator|(const LaneMask& a, const LaneMask& b) {
    return byParts<LaneMask>([&](int p) HWY_ATTR { return hn::Or(a.raw[p], b.raw[p]); });
  }
  friend HWY_ATTR LaneMask operator!(const LaneMask& a) {
    return byParts<LaneMask>([&](int p) HWY_ATTR { return hn::Not(a.raw[p]); });
  }
};

/// SIMD lanes of `Real`, with the arithmetic of a plain number.
template <class Real>
struct Lanes {
  using Tag = hn::CappedTag<Real, 64 / sizeof(Real)>;
  using Mask = LaneMask<Tag>;
  static constexpr std::ptrdiff_t width = hn::MaxLanes(Tag());
  static constexpr int count = parts * width;

  hn::Vec<Tag> raw[parts];

  Lanes() = default;
  ~Lanes() = default;

  // GCC would copy the bytes in halves of a register, and the next load would wait for both.
  Lanes(const Lanes& other) { *this = other; }
  Lanes& operator=(const Lanes& other) {
    raw[0] = other.raw[0];
    raw[parts - 1] = other.raw[parts - 1];
    return *this;
  }

  Lanes(double value)
      : Lanes(of([&](int) HWY_ATTR { return hn::Set(Tag(), static_cast<Real>(value)); })) {}

  template <class Make>
  static Lanes of(const Make& make) {
    return byParts<Lanes>(make);
  }
  static Lanes all(const Real* value) {
    return of([&](int) HWY_ATTR { return hn::Set(Tag(), *value); });
  }
  static Lanes countingFrom(int first) {
    return of([&](int p)
                  HWY_ATTR { return hn::Iota(Tag(), static_cast<Real>(first + p * width)); });
  }
  static Lanes load(const Real* from) {
    return of([&](int p) HWY_ATTR { return hn::LoadU(Tag(), from + p * width); });
  }
  template <class Index>
  static Lanes gather(const Real* base, const Index* indices) {
    return of([&](int p) HWY_ATTR {
      return hn::GatherIndex(Tag(), base,
                             hn::LoadU(hn::RebindToSigned<Tag>(), indices + p * width));
    });
  }

  /// From four numbers for each lane.
  static Vec<Lanes, 4> loadQuads(const Real* quads) {
    Vec<Lanes, 4> rows;
    for (int p = 0; p < parts; ++p) {
      hn::LoadInterleaved4(Tag(), quads + 4 * width * p, rows[0].raw[p], rows[1].raw[p],
                           rows[2].raw[p], rows[3].raw[p]);
    }
    return rows;
  }

  void store(Real* to) const {
    for (int p = 0; p < parts; ++p) {
      hn::StoreU(raw[p], Tag(), to + p * width);
    }
  }

  static bool any(const Mask& mask) {
    return !hn::AllFalse(Tag(), hn::Or(mask.raw[0], mask.raw[parts - 1]));
  }
  Real sum() const {
    return hn::GetLane(
        hn::SumOfLanes(Tag(), parts == 2 ? hn::Add(raw[0], raw[parts - 1]) : raw[0]));
  }
  Real largest() const {
    return hn::GetLane(hn::MaxOfLanes(Tag(), hn::Max(raw[0], raw[parts - 1])));
  }

#define PM_BINARY(Result, name, Operation)                                                     \
  friend HWY_ATTR Result name(const Lanes& a, const Lanes& b) {                                \
    return byParts<Result>([&](int p) HWY_ATTR { return hn::Operation(a.raw[p], b.raw[p]); }); \
  }
  PM_BINARY(Lanes, operator+, Add)
  PM_BINARY(Lanes, operator-, Sub)
  PM_BINARY(Lanes, operator*, Mul)
  PM_BINARY(Lanes, operator/, Div)
  PM_BINARY(Lanes, min, Min)
  PM_BINARY(Lanes, max, Max)
  PM_BINARY(Mask, operator<, Lt)
  PM_BINARY(Mask, operator>, Gt)
#undef PM_BINARY

  Lanes& operator+=(const Lanes& other) { return *this = *this + other; }
  Lanes& operator-=(const Lanes& other) { return *this = *this - other; }
  Lanes& operator*=(const Lanes& other) { return *this = *this * other; }

  friend HWY_ATTR Lanes operator-(const Lanes& a) {
    return of([&](int p) HWY_ATTR { return hn::Neg(a.raw[p]); });
  }
  friend HWY_ATTR Lanes abs(const Lanes& a) {
    return of([&](int p) HWY_ATTR { return hn::Abs(a.raw[p]); });
  }
  friend HWY_ATTR Lanes sqrt(const Lanes& a) {
    return of([&](int p) HWY_ATTR { return hn::Sqrt(a.raw[p]); });
  }
  friend HWY_ATTR Lanes floor(const Lanes& a) {
    return of([&](int p) HWY_ATTR { return hn::Floor(a.raw[p]); });
  }
  friend HWY_ATTR Lanes exp(const Lanes& a) {
    return of([&](int p) HWY_ATTR { return hn::Exp(Tag(), a.raw[p]); });
  }
  friend HWY_ATTR Lanes expm1(const Lanes& a) {
    return of([&](int p) HWY_ATTR { return hn::Expm1(Tag(), a.raw[p]); });
  }
  friend HWY_ATTR Lanes log(const Lanes& a) {
    return of([&](int p) HWY_ATTR { return hn::Log(Tag(), a.raw[p]); });
  }
  friend HWY_ATTR Lanes select(const Mask& condition, const Lanes& yes, const Lanes& no) {
    return of([&](int p)
                  HWY_ATTR { return hn::IfThenElse(condition.raw[p], yes.raw[p], no.raw[p]); });
  }
};

using Floats = Lanes<float>;
using Doubles = Lanes<double>;

inline void addLanesTo(double& total, const Floats& values) { total += values.sum(); }

inline void storeNarrowed(const Doubles& values, float* to) {
  const hn::Rebind<float, Doubles::Tag> narrow;
  for (int p = 0; p < parts; ++p) {
    hn::StoreU(hn::DemoteTo(narrow, values.raw[p]), narrow, to + p * Doubles::width);
  }
}

/// As integers from 0 to `highest`, even if they are not finite.
inline void storeIndices(const Floats& values, int highest, std::int32_t* to) {
  const hn::RebindToSigned<Floats::Tag> whole;
  for (int p = 0; p < parts; ++p) {
    hn::StoreU(
        hn::Clamp(hn::ConvertTo(whole, values.raw[p]), hn::Zero(whole), hn::Set(whole, highest)),
        whole, to + p * Floats::width);
  }
}

/// 1/√x to rounding, for x within the range of a float; a third of the cost of sqrt and divide.
inline Doubles inverseSqrt(const Doubles& x) {
#if HWY_TARGET == HWY_AVX3
  // The estimate y is good to 14 bits, so three terms of the series for (1 − e)^−½ finish it.
  Doubles y;
  y.raw[0] = {_mm512_maskz_rsqrt14_pd(0xFF, x.raw[0].raw)};
  Doubles e = 1.0 - x * y * y;
  return y + y * e * (1.0 / 2 + e * (3.0 / 8 + 5.0 / 16 * e));
#elif HWY_TARGET == HWY_AVX2
  // The estimate y is good to 11 bits, so four terms of the series for (1 − e)^−½ finish it.
  const hn::Rebind<float, Doubles::Tag> narrow;
  Doubles y = Doubles::of([&](int p) HWY_ATTR {
    return hn::PromoteTo(Doubles::Tag(),
                         hn::ApproximateReciprocalSqrt(hn::DemoteTo(narrow, x.raw[p])));
  });
  Doubles e = 1.0 - x * (y * y);
  Doubles result = y + y * e * (1.0 / 2 + 3.0 / 8 * e + e * e * (5.0 / 16 + 35.0 / 128 * e));
  // The divider is slower, but would stand idle.
  result.raw[0] = (1.0 / sqrt(x)).raw[0];
  return result;
#else
  return 1.0 / sqrt(x);
#endif
}

}  // namespace pm::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
