#pragma once

#include <vector>

#include "Core/Math/Scalar.h"

// A law is stated as the strain g(ε) at which a linear bond would store the same energy. A bond's
// energy is then ½ stiffness·(restLength·g)², and an Elastic lattice sums g in its dilation, so
// that the whole material follows the law. Every law is the linear one at small strain.
namespace pm::dem {

/// From this strain away from 0, a table's slope is greater by `bend`.
struct Knee {
  double strain;  ///< Its magnitude.
  double side;    ///< 1 in tension, −1 in compression.
  double bend;
};

template <class T>
struct LawValue {
  T strain;     ///< g.
  T slope;      ///< dg/dε. The force, over stiffness·restLength, is g times this.
  T stiffness;  ///< The slope of that force.
};

/// A law as plain data, for the kernels.
struct BondCurve {
  enum Kind { Linear, Cubic, Morse, Table } kind = Linear;
  double parameter = 0;
  double peakStrain = 0;  ///< Cubic: from here on the force stays as it is.
  const Knee* knees = nullptr;
  int kneeCount = 0;

  template <class T>
  PM_PORTABLE LawValue<T> at(T strain) const {
    if (kind == Linear) {
      return {strain, T(1.0), T(1.0)};
    }
    if (kind == Morse) {
      const T decay = expm1(min(T(-parameter) * strain, T(30.0)));
      const T slope = T(1.0) + decay;
      return {decay / T(-parameter), slope, slope * (slope + decay)};
    }
    // The energy and the force, each over its linear value.
    T energy(1.0);
    T force(1.0);
    T stiffness(1.0);
    const T size = max(abs(strain), T(1e-30));
    if (kind == Cubic) {
      const T rising = min(size, T(peakStrain));
      const T share = rising / size;
      const T excess = T(parameter) * rising * rising;
      force = share * (T(1.0) + excess);
      energy = share * share * (T(1.0) + T(0.5) * excess) + T(2.0) * force * (T(1.0) - share);
      stiffness += T(3.0) * excess;
    }
    for (int i = 0; i < kneeCount; ++i) {
      const T share = max(T(knees[i].side) * strain - T(knees[i].strain), T(0.0)) / size;
      energy += T(knees[i].bend) * share * share;
      force += T(knees[i].bend) * share;
      stiffness += select(share > T(0.0), T(knees[i].bend), T(0.0));
    }
    const T root = sqrt(max(energy, T(1e-12)));
    return {strain * root, force / root, stiffness};
  }
};

/// How a bond's force F depends on its strain ε; below, F is over stiffness·restLength.
/// Each constructor throws an Error for values that make no law.
class BondLaw {
 public:
  /// F = ε.
  BondLaw() = default;

  /// F = ε + β·ε³. With β < 0 the force stays at its peak from there on.
  static BondLaw cubic(double nonlinearity);

  /// F = (1 − exp(−αε))·exp(−αε)/α, which peaks at ε = ln 2/α.
  static BondLaw morse(double steepness);

  /// From strain, force, strain, force, …, in any unit of force: it is scaled to a slope of 1 at 0.
  /// The last slopes go on, unless they fall. Without compression, it mirrors tension.
  static BondLaw table(const std::vector<double>& pairs);

  bool isLinear() const { return curve_.kind == BondCurve::Linear; }

  /// It refers to this law.
  BondCurve curve() const {
    return {curve_.kind, curve_.parameter, curve_.peakStrain, knees_.data(),
            static_cast<int>(knees_.size())};
  }

 private:
  BondCurve curve_;
  std::vector<Knee> knees_;
};

}  // namespace pm::dem
