#pragma once

#include "Core/Materials/Elastic.h"
#include "Core/Materials/Hencky.h"

namespace pm::mpm {

/// Drucker and Prager's cone, √J₂ ≤ p·sin φ + c·cos φ, with flow that keeps the volume (Klár et al.
/// 2016). Grains that part leave a gap, which must close before they press again (Tampubolon et al.
/// 2017). Returns the plastic shear. Strengths are over 2μ, and `bulk` is the bulk modulus over 2μ.
template <class T, int D>
PM_PORTABLE T yieldAsGrains(Mat<T, D>& strain, T& gap, T bulk, T sine, T cohesion) {
  // A lone grain keeps its rate of strain, and would swell without end.
  constexpr double widestGap = 5;
  const SplitStrain<T, D> split(strain);
  const T volume = min(split.volume + gap, cohesion / max(sine * bulk, T(1e-9)));
  gap = min(split.volume + gap - volume, T(widestGap));
  const T radius = split.radius();
  const T excess = clamp(radius - cohesion + sine * bulk * volume, T(0.0), radius);
  strain = split.joined(T(1.0) - excess / max(radius, T(1e-18)), volume);
  return excess;
}

template <class T, int D>
PM_PORTABLE T bulkOverTwoMu(T mu, T lambda) {
  return T(1.0 / D) + lambda / (T(2.0) * mu);
}

/// In 2D it is in plane strain, where the cone is Mohr and Coulomb's criterion.
struct Sand : LawDefaults {
  static constexpr const char* name = "Sand";
  static constexpr ContactKind contactKind = ContactKind::Flowing;
  static constexpr std::array inputs = {"YoungsModulus", "PoissonsRatio", "FrictionAngle",
                                        "Cohesion"};
  enum { Mu, Lambda, Sine, Cohesion, constantCount };
  enum { PlasticStrain, Gap, Strain };
  template <int D>
  static constexpr int stateCount = Strain + symmetricCount<D>;
  static constexpr std::array<StateOutput, 1> outputs = {{{"PlasticStrain", PlasticStrain, 0}}};

  static void prepare(const double* input, const Setting& setting, double* constants) {
    Elastic::prepare(input, {setting.dimension, PlaneState::Strain, 0}, constants);
    const double angle = input[2] * M_PI / 180;
    constants[Sine] = std::sin(angle);
    constants[Cohesion] = min(input[3] * std::cos(angle) / (2 * constants[Mu]), 1e9);
  }

  template <class T, int D>
  PM_PORTABLE static void deform(T* state, const T* constants, const Mat<T, D>& increment) {
    constexpr double gapThatTears = 0.1;
    const T bound = max(T(1.0) - T(1 / gapThatTears) * state[Gap], T(0.0));
    Mat<T, D> strain = strainedFurther(unpackSymmetric<T, D>(state + Strain), increment);
    const T shear =
        yieldAsGrains(strain, state[Gap], bulkOverTwoMu<T, D>(constants[Mu], constants[Lambda]),
                      constants[Sine], bound * constants[Cohesion]);
    state[PlasticStrain] += T(std::sqrt(4.0 / 3)) * shear;
    packSymmetric(strain, state + Strain);
  }

  template <class T, int D>
  PM_PORTABLE static Response<T, D> respond(const T* state, const T* constants,
                                            const Mat<T, D>& /*rate*/) {
    return hencky(unpackSymmetric<T, D>(state + Strain), T(0.0), constants[Mu], constants[Lambda]);
  }

  template <int D>
  static void resume(double* state, const Mat<double, D>& strain, double /*across*/) {
    packSymmetric(strain, state + Strain);
  }
};

}  // namespace pm::mpm
