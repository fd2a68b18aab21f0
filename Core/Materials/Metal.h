#pragma once

#include "Core/Materials/VonMises.h"

namespace pm::materials {

/// Von Mises plasticity with isotropic hardening, which is linear or follows a curve.
struct Metal : Law {
  static constexpr const char* name = "Metal";
  static constexpr const char* documentation =
      "A solid that yields by von Mises's criterion and may harden, for MPM Solver and FEA Solver. "
      "The defaults are far softer than a real metal, which needs some 30 times as many MPM steps.";
  static constexpr std::array parameters = {
      density.with(2700),
      youngsModulus.with(7e7),
      poissonsRatio,
      Parameter{"YieldStress", "Pa", 2e5, positive,
                "The stress at which it starts to flow in a plain pull."},
      Parameter{"HardeningModulus", "Pa", 0, notNegative,
                "The rise of that stress for each unit of PlasticStrain, beyond any "
                "HardeningCurve. 0 is perfectly plastic."},
      friction};
  static constexpr Traits traits = {ContactKind::Solid, DemForm::None,
                                    HasStrength | Yields | Locks};

  static constexpr std::array columns = {output("PlasticStrain"),
                                         StateColumn{"ElasticStrain", StateColumn::Symmetric},
                                         StateColumn{"ThicknessStrain", StateColumn::ScalarIn2D}};
  enum { PlasticStrain, Strain };
  /// Yield and Hardening are over 2μ. IsPlate is 1 in plane stress, else 0.
  enum { Mu, Lambda, Yield, Hardening, IsPlate, constantCount };

  static void prepare(const Inputs& inputs, double* constants) {
    const Lame moduli = inputs.moduli(PlaneState::Strain);
    constants[Mu] = moduli.mu;
    constants[Lambda] = moduli.lambda;
    constants[Yield] = clamp(inputs["YieldStress"] / (2 * moduli.mu), 1e-12, 1e9);
    constants[Hardening] = min(inputs["HardeningModulus"] / (2 * moduli.mu), 1e9);
    constants[IsPlate] = inputs.dimension == 2 && inputs.plane == PlaneState::Stress ? 1 : 0;
  }

  template <class T, int D>
  PM_PORTABLE static void update(T* state, const T* constants, const Step<T, D>& step) {
    const VonMisesReturn<T, D> trial(state + Strain, step.increment, constants[Mu],
                                     constants[Lambda], constants[IsPlate]);
    T slope = constants[Hardening];
    T limit = constants[Yield] + slope * state[PlasticStrain];
    // The line of the curve's segment on which the step ends.
    for (int i = 0; i < step.hardening.count; ++i) {
      const Knot* knot = step.hardening.knots + i;
      const T stress = constants[Yield] * T(knot->stressRatio);
      const T ahead = T(knot->plasticStrain) - state[PlasticStrain];
      const auto isPassed = (!(ahead > T(0.0))) | trial.exceeds(stress, max(ahead, T(0.0)));
      if (!anyOf<T>(isPassed)) {
        break;
      }
      const T own = i + 1 == step.hardening.count
                        ? constants[Hardening]
                        : constants[Yield] * (T(knot[1].stressRatio) - T(knot->stressRatio)) /
                              (T(knot[1].plasticStrain) - T(knot->plasticStrain));
      slope = select(isPassed, own, slope);
      limit = select(isPassed, stress - own * ahead, limit);
    }
    state[PlasticStrain] += trial.returnTo(limit, slope, state + Strain);
  }

  template <class T, int D>
  PM_PORTABLE static Response<T, D> respond(const T* state, const T* constants,
                                            const Mat<T, D>& /*rate*/) {
    return henckyOf<T, D>(state + Strain, constants[Mu], constants[Lambda]);
  }

  template <int D>
  static void resume(double* state, const Mat<double, D>& strain, double across) {
    setElasticStrain(state + Strain, strain, across);
  }
};

}  // namespace pm::materials
