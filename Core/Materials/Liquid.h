#pragma once

#include "Core/Materials/Law.h"

namespace pm::materials {

/// A weakly compressible Newtonian liquid: Ψ = (K/2)(J − 1)². Its dilation is J − 1.
///
/// An automatic modulus is far below the real one, and its slow sound would ring for seconds. It
/// then relaxes as Zener's solid does, which damps that sound and leaves the flow as it is.
struct Liquid : Law {
  static constexpr const char* name = "Liquid";
  static constexpr const char* documentation = "A weakly compressible Newtonian liquid.";
  static constexpr std::array parameters = {
      density,
      Parameter{"BulkModulus", "Pa", 0, notNegative,
                "Resistance to compression. 0 is the least that keeps it under 1% in this scene. "
                "Water's own, 2.2e9, needs far more steps."},
      Parameter{"Viscosity", "Pa·s", 0, notNegative,
                "Dynamic viscosity. Water's, 0.001, shows only in flows of a few millimetres."},
      Parameter{"YieldStress", "Pa", 0, notNegative,
                "The shear stress below which it does not flow. Above 0 it is a Bingham liquid, "
                "such as mud, for MPM Solver."}};
  static constexpr Variant variant = {"YieldStress", "Bingham"};
  static constexpr Traits traits = {ContactKind::Flowing, DemForm::Drops, SharesPressure};

  /// Beside the parameters: the period of the lowest sound over 2π, or 0 to leave it undamped.
  static constexpr const char* ringingTime = "RingingTime";

  static constexpr std::array columns = {StateColumn{"Dilation"},
                                         StateColumn{"DilationGradient", StateColumn::Vector},
                                         StateColumn{"SlowDilation"}};
  enum { Dilation };
  template <int D>
  static constexpr int slowDilation = 1 + D;
  enum { BulkModulus, Viscosity, RelaxationRate, constantCount };

  /// The share by which it is stiffer against fast changes, if it has a RingingTime.
  static constexpr double stiffening = 0.2;

  static void prepare(const Inputs& inputs, double* constants) {
    constants[BulkModulus] = inputs["BulkModulus"];
    constants[Viscosity] = inputs["Viscosity"];
    constants[RelaxationRate] = inputs[ringingTime] > 0 ? 1 / inputs[ringingTime] : 0;
  }

  template <class T, int D>
  PM_PORTABLE static void update(T* state, const T* constants, const Step<T, D>& step) {
    state[slowDilation<D>] += min(constants[RelaxationRate] * step.dt, T(1.0)) *
                              (state[Dilation] - state[slowDilation<D>]);
    state[Dilation] += (T(1.0) + state[Dilation]) * determinantExcess(step.increment);
  }

  template <class T, int D>
  PM_PORTABLE static Response<T, D> respond(const T* state, const T* constants,
                                            const Mat<T, D>& rate) {
    const T dilation = state[Dilation];
    const T volume = T(1.0) + dilation;
    const T modulus = constants[BulkModulus];
    const T viscosity = constants[Viscosity] * volume;
    const T extra = select(constants[RelaxationRate] > T(0.0), T(stiffening), T(0.0));
    const T felt = dilation + extra * (dilation - state[slowDilation<D>]);
    const T isotropic = modulus * volume * felt - T(2.0 / 3) * viscosity * trace(rate);
    Response<T, D> response;
    response.kirchhoff = makeSymmetric<T, D>([&](int i, int j) {
      return plusDiagonal(viscosity * (rate(i, j) + rate(j, i)), i, j, isotropic);
    });
    response.shear = T(0.0);
    response.lame = modulus * (max(volume * (T(2.0) * volume - T(1.0)), T(1.0)) + extra);
    response.viscosity = viscosity;
    response.strain = scaledIdentity<T, D>(felt / T(D));  // A Start takes the pressure from it.
    response.volumeRatio = volume;
    response.energy = T(0.5) * modulus * dilation * dilation;
    response.thicknessStress = isotropic;
    return response;
  }

  template <int D>
  static void resume(double* state, const Mat<double, D>& strain, double /*across*/) {
    state[Dilation] = state[slowDilation<D>] = trace(strain);
  }
};

}  // namespace pm::materials
