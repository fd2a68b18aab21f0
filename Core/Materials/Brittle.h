#pragma once

#include "Core/Materials/DruckerPrager.h"

namespace pm::materials {

/// Damage by the largest principal stress, with linear softening in a crack band (Bažant and Oh
/// 1983). It spares a volume's resistance to compression. A broken particle is loose grains.
struct Brittle : Law {
  static constexpr const char* name = "Brittle";
  static constexpr const char* documentation = "An elastic solid that cracks.";
  static constexpr std::array parameters = {
      density,
      youngsModulus,
      poissonsRatio.with(0.25, "Poisson's ratio, from 0 to below 0.5."),
      Parameter{"TensileStrength", "Pa", 1e5, positive,
                "The stress at which it breaks in a plain pull."},
      Parameter{"FractureEnergy", "J/m²", 0, notNegative,
                "The energy that a unit area of crack takes. Above 0 it replaces Tensile Strength; "
                "use it for a body with a notch or crack."},
      friction,
      grainRestitution};
  static constexpr Traits traits = {ContactKind::Solid, DemForm::ElasticLattice,
                                    Breaks | HasStrength | ThinsElastically};

  static constexpr std::array columns = {output("Damage"), StateColumn{"Gap"},
                                         StateColumn{"ElasticStrain", StateColumn::Symmetric}};
  enum { Damage, Gap, Strain };
  enum { Mu, Lambda, Strength, Steepness, Sine, constantCount };

  static void prepare(const Inputs& inputs, double* constants) {
    const Lame moduli = inputs.moduli(inputs.plane);
    const double strength = inputs["TensileStrength"];
    const double energy = inputs["FractureEnergy"];
    // The strain at which it parts, over that at its peak.
    const double ductility = energy > 0 ? 2 * inputs.processZone : 2;
    constants[Mu] = moduli.mu;
    constants[Lambda] = moduli.lambda;
    constants[Strength] =
        energy > 0
            ? std::sqrt(2 * inputs["YoungsModulus"] * energy / (ductility * inputs.crackWidth))
            : strength;
    constants[Steepness] = ductility / (ductility - 1);
    constants[Sine] = std::sin(std::atan(inputs["Friction"]));
  }

  template <class T, int D>
  PM_PORTABLE static void update(T* state, const T* constants, const Step<T, D>& step) {
    const Mat<T, D> strain = strainedFurther(unpackSymmetric<T, D>(state + Strain), step.increment);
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

}  // namespace pm::materials
