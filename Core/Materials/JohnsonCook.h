#pragma once

#include "Core/Materials/VonMises.h"
#include "Core/Model/Error.h"

namespace pm::materials {

/// Von Mises plasticity with the flow stress of Johnson and Cook (1983), and adiabatic heating. A
/// step takes the flow stress of its start, at its own rate of distortion.
struct JohnsonCook : Law {
  static constexpr const char* name = "Johnson-Cook";
  static constexpr const char* documentation =
      "A metal under impact, for MPM Solver. It flows at (A + B·εⁿ)(1 + C·ln rate)(1 − Tᵐ), and "
      "plastic work heats it. The defaults are Johnson and Cook's for 4340 steel.";
  static constexpr std::array parameters = {
      density.with(7830),
      youngsModulus.with(2e11),
      poissonsRatio.with(0.29),
      Parameter{"YieldStress", "Pa", 792e6, positive,
                "A: the stress at which it starts to flow, slowly and at room temperature."},
      Parameter{"HardeningModulus", "Pa", 510e6, notNegative,
                "B: the rise of that stress at a PlasticStrain of 1."},
      Parameter{"HardeningExponent", "", 0.26, Range{0, 10, "from 0 to 10"},
                "n: the power of PlasticStrain in that rise."},
      Parameter{"RateSensitivity", "", 0.014, notNegative,
                "C: the share by which the stress rises when the strain rate grows e-fold."},
      Parameter{"ReferenceRate", "1/s", 1, positive, "The strain rate up to which it does not."},
      Parameter{"ThermalExponent", "", 1.03, Range{0, 10, "from 0 to 10"},
                "m: the power of the way from room temperature to melting, by which it softens. "
                "0 leaves softening out."},
      Parameter{"RoomTemperature", "K", 293.15, anyFinite,
                "At the start. Degrees Celsius serve as well, if both temperatures have them."},
      Parameter{"MeltingTemperature", "K", 1793, anyFinite, "At which it has no strength left."},
      Parameter{"SpecificHeat", "J/kg/K", 477, positive, "The heat that warms it by one degree."},
      Parameter{"HeatShare", "", 0.9, zeroToOne,
                "Taylor and Quinney's coefficient: the share of plastic work that becomes heat."}
          .advanced(),
      friction};
  static constexpr Traits traits = {ContactKind::Solid, DemForm::None, HasStrength | Locks};

  static constexpr std::array columns = {
      output("PlasticStrain"),
      StateColumn{"Temperature", StateColumn::Scalar, true, 0, "RoomTemperature"},
      StateColumn{"ElasticStrain", StateColumn::Symmetric},
      StateColumn{"ThicknessStrain", StateColumn::ScalarIn2D}};
  enum { PlasticStrain, Warming, Strain };
  /// A and B are over 2μ. Heating is in degrees for each unit of work over 2μ.
  enum { Mu, Lambda, A, B, N, C, Rate, M, PerDegree, Heating, IsPlate, constantCount };

  static void prepare(const Inputs& inputs, double* constants) {
    const Lame moduli = inputs.moduli(PlaneState::Strain);
    const double span = inputs["MeltingTemperature"] - inputs["RoomTemperature"];
    if (!(span > 0)) {
      throw Error("MeltingTemperature is ", inputs["MeltingTemperature"],
                  ". It must be above RoomTemperature.");
    }
    const bool softens = inputs["ThermalExponent"] > 0;
    constants[Mu] = moduli.mu;
    constants[Lambda] = moduli.lambda;
    constants[A] = clamp(inputs["YieldStress"] / (2 * moduli.mu), 1e-12, 1e9);
    constants[B] = min(inputs["HardeningModulus"] / (2 * moduli.mu), 1e9);
    constants[N] = inputs["HardeningExponent"];
    constants[C] = min(inputs["RateSensitivity"], 1e3);
    constants[Rate] = inputs["ReferenceRate"];
    constants[M] = softens ? inputs["ThermalExponent"] : 1;
    constants[PerDegree] = softens ? min(1 / span, 1e9) : 0;
    constants[Heating] = min(
        inputs["HeatShare"] * 2 * moduli.mu / (inputs["Density"] * inputs["SpecificHeat"]), 1e20);
    constants[IsPlate] = inputs.dimension == 2 && inputs.plane == PlaneState::Stress ? 1 : 0;
  }

  template <class T>
  PM_PORTABLE static T power(T base, T exponent) {
    return exp(max(exponent * log(max(base, T(1e-30))), T(-60.0)));
  }

  template <class T, int D>
  PM_PORTABLE static T rateOf(const Step<T, D>& step, T isPlate) {
    const auto strain = makeSymmetric<T, D>(
        [&](int i, int j) { return T(0.5) * (step.increment(i, j) + step.increment(j, i)); });
    // A plate that flows keeps its volume by thinning.
    const T volumeShare = select(isPlate > T(0.0), T(1.0), T(-1.0 / 3));
    const T squared = squaredNorm(strain) + volumeShare * trace(strain) * trace(strain);
    return sqrt(T(2.0 / 3) * max(squared, T(0.0))) / max(step.dt, T(1e-30));
  }

  template <class T, int D>
  PM_PORTABLE static void update(T* state, const T* constants, const Step<T, D>& step) {
    const T hardened = constants[A] + constants[B] * power(state[PlasticStrain], constants[N]);
    const T rate = clamp(rateOf(step, constants[IsPlate]) / constants[Rate], T(1.0), T(1e30));
    const T heat = min(state[Warming] * constants[PerDegree], T(1.0));
    const T limit = hardened * (T(1.0) + constants[C] * log(rate)) *
                    max(T(1.0) - power(heat, constants[M]), T(1e-4));
    const T flow = VonMisesReturn<T, D>(state + Strain, step.increment, constants[Mu],
                                        constants[Lambda], constants[IsPlate])
                       .returnTo(limit, T(0.0), state + Strain);
    state[PlasticStrain] += flow;
    state[Warming] += constants[Heating] * limit * flow;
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
