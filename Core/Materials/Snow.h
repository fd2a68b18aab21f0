#pragma once

#include "Core/Materials/Corotated.h"

namespace pm::materials {

/// Snow (Stomakhin et al. 2013): corotated elasticity whose principal stretches stay within
/// [1 − θc, 1 + θs]. The rest is plastic, and scales the moduli by exp(ξ(1 − Jp)).
struct Snow : Law {
  static constexpr const char* name = "Snow";
  static constexpr const char* documentation =
      "Snow that packs and breaks, for MPM Solver, with the defaults of Stomakhin et al. (2013).";
  static constexpr std::array parameters = {
      density.with(400),
      youngsModulus.with(1.4e5),
      poissonsRatio.with(0.2),
      Parameter{"CriticalCompression", "", 0.025,
                Range{0, 1, "0 or more, and below 1", Range::BelowHigh},
                "The compressive strain at which it starts to pack."},
      Parameter{"CriticalStretch", "", 0.0075, notNegative,
                "The tensile strain at which it starts to break."},
      Parameter{"Hardening", "", 10, notNegative,
                "The moduli are scaled by exp(Hardening × (1 − PlasticVolumeRatio))."},
      Parameter{"MinimumHardening", "", 0, zeroToOne, "The least value of that scale."}.advanced(),
      Parameter{"MaximumHardening", "", 100, Range{1, 1e6, "from 1 to 1e6"},
                "The greatest value of that scale."}
          .advanced()};
  static constexpr Traits traits = {ContactKind::Flowing, DemForm::None, ThinsElastically};

  static std::vector<Preset> presets() {
    const auto defaults = [](double mass, double youngs, double compression, double stretch) {
      return std::vector<Preset::Default>{{"Density", mass},
                                          {"YoungsModulus", youngs},
                                          {"CriticalCompression", compression},
                                          {"CriticalStretch", stretch}};
    };
    return {{"Powder Snow", "Light, dry snow that bursts into dust.",
             defaults(200, 4.8e4, 0.019, 0.001)},
            {"Wet Snow", "Heavy snow that holds together, and breaks into chunks.",
             defaults(500, 1.4e5, 0.04, 0.02)},
            {"Icy Snow", "Hard, stiff snow that cracks into plates.",
             defaults(700, 3e6, 0.025, 0.0075)}};
  }

  static constexpr std::array columns = {output("PlasticVolumeRatio", 1),
                                         StateColumn{"LeftCauchyGreen", StateColumn::Symmetric}};
  enum { PlasticDilation, ElasticB };
  enum { Mu, Lambda, LowestB, HighestB, Hardening, Softest, Hardest, constantCount };

  static void prepare(const Inputs& inputs, double* constants) {
    const Lame moduli = inputs.moduli(inputs.plane);
    const double compression = inputs["CriticalCompression"];
    const double stretch = inputs["CriticalStretch"];
    constants[Mu] = moduli.mu;
    constants[Lambda] = moduli.lambda;
    constants[LowestB] = compression * (compression - 2);
    constants[HighestB] = min(stretch * (stretch + 2), 1e10);
    constants[Hardening] = inputs["Hardening"];
    constants[Softest] = inputs["MinimumHardening"];
    constants[Hardest] = inputs["MaximumHardening"];
  }

  template <class T, int D>
  PM_PORTABLE static void update(T* state, const T* constants, const Step<T, D>& step) {
    const Mat<T, D> trial = deformed(unpackSymmetric<T, D>(state + ElasticB), step.increment);
    const T room = min(leastMinor(trial, constants[LowestB], T(1.0)),
                       leastMinor(trial, constants[HighestB], T(-1.0)));
    if (!anyOf<T>(room < T(1e-30))) {
      packSymmetric(trial, state + ElasticB);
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
                  state + ElasticB);
    state[PlasticDilation] += (T(1.0) + state[PlasticDilation]) * (sqrt(squaredRatio) - T(1.0));
  }

  template <class T, int D>
  PM_PORTABLE static Response<T, D> respond(const T* state, const T* constants,
                                            const Mat<T, D>& /*rate*/) {
    const T exponent = clamp(-constants[Hardening] * state[PlasticDilation], T(-40.0), T(40.0));
    const T hardness = clamp(exp(exponent), constants[Softest], constants[Hardest]);
    Response<T, D> response = corotated(unpackSymmetric<T, D>(state + ElasticB),
                                        hardness * constants[Mu], hardness * constants[Lambda]);
    response.volumeRatio *= T(1.0) + state[PlasticDilation];
    return response;
  }

  template <int D>
  static void resume(double* state, const Mat<double, D>& strain, double /*across*/) {
    packSymmetric(deformed(scaledIdentity<double, D>(0), strain), state + ElasticB);
  }
};

}  // namespace pm::materials
