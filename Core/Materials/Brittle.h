#pragma once

#include "Core/Materials/Sand.h"

namespace pm::mpm {

/// Damage by the largest principal stress, with linear softening in a crack band (Bažant and Oh
/// 1983). It spares a volume's resistance to compression. A broken particle is loose grains.
struct Brittle : LawDefaults {
  static constexpr const char* name = "Brittle";
  static constexpr std::array inputs = {"YoungsModulus", "PoissonsRatio", "TensileStrength",
                                        "FractureEnergy", "Friction"};
  enum { Mu, Lambda, Strength, Steepness, Sine, constantCount };
  enum { Damage, Gap, Strain };
  template <int D>
  static constexpr int stateCount = Strain + symmetricCount<D>;
  static constexpr std::array<StateOutput, 1> outputs = {{{"Damage", Damage, 0}}};
  static constexpr bool thinsElastically = true;

  static void prepare(const double* input, const Setting& setting, double* constants) {
    Elastic::prepare(input, setting, constants);
    // The strain at which it parts, over that at its peak. A crack takes its typed energy only if
    // the softening ahead of its tip spans some cells.
    const bool hasEnergy = input[3] > 0;
    const double ductility = hasEnergy ? 6 : 2;
    constants[Strength] =
        hasEnergy ? std::sqrt(2 * input[0] * input[3] / (ductility * setting.crackWidth))
                  : input[2];
    constants[Steepness] = ductility / (ductility - 1);
    constants[Sine] = std::sin(std::atan(input[4]));
  }

  template <class T, int D>
  PM_PORTABLE static void deform(T* state, const T* constants, const Mat<T, D>& increment) {
    const Mat<T, D> strain = strainedFurther(unpackSymmetric<T, D>(state + Strain), increment);
    const Vec<T, D> principal = principalOf(strain).values;
    const T stress =
        T(2.0) * constants[Mu] * max(max(principal[0], principal[1]), principal[D - 1]) +
        constants[Lambda] * trace(strain);
    const T loss = T(1.0) - constants[Strength] / max(stress, constants[Strength]);
    state[Damage] = clamp(constants[Steepness] * loss, state[Damage], T(1.0));

    Mat<T, D> loose = strain;
    yieldAsGrains(loose, state[Gap], bulkOverTwoMu<T, D>(constants[Mu], constants[Lambda]),
                  constants[Sine], T(0.0));
    const auto holds = state[Damage] < T(1.0);
    state[Gap] = select(holds, T(0.0), state[Gap]);
    packSymmetric(
        makeSymmetric<T, D>([&](int i, int j) { return select(holds, strain(i, j), loose(i, j)); }),
        state + Strain);
  }

  template <class T, int D>
  PM_PORTABLE static Response<T, D> respond(const T* state, const T* constants,
                                            const Mat<T, D>& /*rate*/) {
    const Mat<T, D> strain = unpackSymmetric<T, D>(state + Strain);
    const T kept = select(state[Damage] < T(1.0), T(1.0) - state[Damage], T(1.0));
    const T bulk = constants[Lambda] + T(2.0 / D) * constants[Mu];
    const T keptBulk = select(trace(strain) < T(0.0), bulk, kept * bulk);
    Response<T, D> response =
        hencky(strain, T(0.0), kept * constants[Mu], keptBulk - T(2.0 / D) * kept * constants[Mu]);
    response.shear = constants[Mu];
    response.lame = max(constants[Lambda], T(0.0));
    response.thinning = constants[Lambda] / (T(2.0) * constants[Mu]);
    return response;
  }

  template <int D>
  static void resume(double* state, const Mat<double, D>& strain, double /*across*/) {
    packSymmetric(strain, state + Strain);
  }
};

}  // namespace pm::mpm
