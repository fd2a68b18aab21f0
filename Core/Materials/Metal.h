#pragma once

#include "Core/Materials/Hencky.h"

namespace pm::materials {

/// Von Mises plasticity with linear isotropic hardening, by a return to the nearest point (Simo and
/// Hughes 1998). In 2D the state ends with the elastic strain across the thickness.
struct Metal : Law {
  static constexpr const char* name = "Metal";
  static constexpr const char* documentation =
      "A solid that yields by von Mises's criterion and may harden, for MPM Solver. The defaults "
      "are "
      "far softer than a real metal, which needs some 30 times as many steps.";
  static constexpr std::array parameters = {
      density.with(2700),
      youngsModulus.with(7e7),
      poissonsRatio,
      Parameter{"YieldStress", "Pa", 2e5, positive,
                "The stress at which it starts to flow in a plain pull."},
      Parameter{"HardeningModulus", "Pa", 0, notNegative,
                "The rise of that stress for each unit of PlasticStrain. 0 is perfectly plastic."},
      friction};
  static constexpr Traits traits = {ContactKind::Solid, DemForm::None, HasStrength};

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
    const SplitStrain<T, D> split(
        strainedFurther(unpackSymmetric<T, D>(state + Strain), step.increment));
    T& across = state[stateCount<Metal, D> - 1];
    const T thinning = constants[Lambda] / (constants[Lambda] + T(2.0) * constants[Mu]);
    const auto isPlate = constants[IsPlate] > T(0.0);

    // The squared von Mises stress is the sum of two parts, each of which flow scales on its own:
    // the shear in the plane, and the plane's mean stress less that across it.
    const T shear = T(1.5) * squaredNorm(split.distortion);
    T mean = T(0.0);
    if constexpr (D == 2) {
      mean = T(0.5) * split.volume - select(isPlate, -thinning * split.volume, across);
    }
    const T meanRate = select(isPlate, (T(1.0) + T(2.0) * thinning) / T(3.0), T(1.0));
    const T limit = constants[Yield] + constants[Hardening] * state[PlasticStrain];
    const T hardening = T(2.0 / 3) * constants[Hardening];
    T flow = T(0.0);
    for (int iteration = 0; iteration < (D == 2 ? 3 : 1); ++iteration) {
      const T shearShare = T(1.0) / (T(1.0) + flow);
      const T meanShare = T(1.0) / (T(1.0) + meanRate * flow);
      const T shearPart = shear * shearShare * shearShare + T(1e-26);
      const T meanPart = mean * mean * meanShare * meanShare;
      const T ratio = limit / sqrt(shearPart + meanPart);
      const T growth =
          (shearPart * shearShare + meanPart * meanShare * meanRate) / (shearPart + meanPart);
      flow = max(flow + (T(1.0) - ratio - hardening * flow) / (ratio * growth + hardening), T(0.0));
    }

    const T shearShare = T(1.0) / (T(1.0) + flow);
    mean = mean / (T(1.0) + meanRate * flow);
    state[PlasticStrain] += T(2.0 / 3) * flow * sqrt(shear * shearShare * shearShare + mean * mean);
    const T thickening = T(2.0 / 3) * flow * mean;
    const T volume = split.volume - thickening;
    packSymmetric(split.joined(shearShare, volume), state + Strain);
    if constexpr (D == 2) {
      across = select(isPlate, -thinning * volume, across + thickening);
    }
  }

  template <class T, int D>
  PM_PORTABLE static Response<T, D> respond(const T* state, const T* constants,
                                            const Mat<T, D>& /*rate*/) {
    return hencky(unpackSymmetric<T, D>(state + Strain),
                  D == 2 ? state[stateCount<Metal, D> - 1] : T(0.0), constants[Mu],
                  constants[Lambda]);
  }

  template <int D>
  static void resume(double* state, const Mat<double, D>& strain, double across) {
    packSymmetric(strain, state + Strain);
    if constexpr (D == 2) {
      state[stateCount<Metal, D> - 1] = across;
    }
  }
};

}  // namespace pm::materials
