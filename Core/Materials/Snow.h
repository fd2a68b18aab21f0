#pragma once

#include "Core/Materials/Elastic.h"

namespace pm::mpm {

/// Snow (Stomakhin et al. 2013): corotated elasticity whose principal stretches stay within
/// [1 − θc, 1 + θs]. The rest is plastic, and scales the moduli by exp(ξ(1 − Jp)).
/// Its state is Jp − 1, then the elastic b.
struct Snow : LawDefaults {
  static constexpr ContactKind contactKind = ContactKind::Flowing;
  static constexpr const char* name = "Snow";
  static constexpr std::array inputs = {"YoungsModulus",   "PoissonsRatio", "CriticalCompression",
                                        "CriticalStretch", "Hardening",     "MinimumHardening",
                                        "MaximumHardening"};
  enum { Mu, Lambda, LowestB, HighestB, Hardening, Softest, Hardest, constantCount };
  template <int D>
  static constexpr int stateCount = 1 + symmetricCount<D>;
  static constexpr std::array<StateOutput, 1> outputs = {{{"PlasticVolumeRatio", 0, 1}}};
  static constexpr bool thinsElastically = true;

  static void prepare(const double* input, const Setting& setting, double* constants) {
    Elastic::prepare(input, setting, constants);
    constants[LowestB] = input[2] * (input[2] - 2);
    constants[HighestB] = min(input[3] * (input[3] + 2), 1e10);
    constants[Hardening] = input[4];
    constants[Softest] = input[5];
    constants[Hardest] = input[6];
  }

  template <class T, int D>
  PM_PORTABLE static void deform(T* state, const T* constants, const Mat<T, D>& increment) {
    const Mat<T, D> trial = deformed(unpackSymmetric<T, D>(state + 1), increment);
    const T room = min(leastMinor(trial, constants[LowestB], T(1.0)),
                       leastMinor(trial, constants[HighestB], T(-1.0)));
    if (!anyOf<T>(room < T(1e-30))) {
      packSymmetric(trial, state + 1);
      return;
    }
    Principal<T, D> excess = principalOf(trial);
    T squaredRatio = T(1.0);
    for (int i = 0; i < D; ++i) {
      const T kept = clamp(excess.values[i], constants[LowestB], constants[HighestB]);
      excess.values[i] -= kept;
      squaredRatio *= T(1.0) + excess.values[i] / (T(1.0) + kept);
    }
    // Taking off only the excess leaves an elastic step free of the eigenvectors' rounding.
    const Mat<T, D> plastic = excess.assemble();
    packSymmetric(makeSymmetric<T, D>([&](int i, int j) { return trial(i, j) - plastic(i, j); }),
                  state + 1);
    state[0] += (T(1.0) + state[0]) * (sqrt(squaredRatio) - T(1.0));
  }

  template <class T, int D>
  PM_PORTABLE static Response<T, D> respond(const T* state, const T* constants,
                                            const Mat<T, D>& /*rate*/) {
    const T exponent = clamp(-constants[Hardening] * state[0], T(-40.0), T(40.0));
    const T hardness = clamp(exp(exponent), constants[Softest], constants[Hardest]);
    Response<T, D> response = corotated(unpackSymmetric<T, D>(state + 1), hardness * constants[Mu],
                                        hardness * constants[Lambda]);
    response.volumeRatio *= T(1.0) + state[0];
    return response;
  }

  template <int D>
  static void resume(double* state, const Mat<double, D>& strain, double across) {
    Elastic::resume(state + 1, strain, across);
  }
};

}  // namespace pm::mpm
