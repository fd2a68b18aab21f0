#pragma once

#include "Core/Materials/Law.h"

namespace pm::mpm {

/// A weakly compressible Newtonian liquid: Ψ = (K/2)(J − 1)². Its dilation is J − 1.
struct Liquid : LawDefaults {
  static constexpr ContactKind contactKind = ContactKind::Flowing;
  static constexpr const char* name = "Liquid";
  static constexpr std::array inputs = {"BulkModulus", "Viscosity"};
  enum { BulkModulus, Viscosity, constantCount };
  template <int D>
  static constexpr int stateCount = 1 + D;
  static constexpr bool sharesPressure = true;

  static void prepare(const double* input, const Setting& /*setting*/, double* constants) {
    constants[BulkModulus] = input[0];
    constants[Viscosity] = input[1];
  }

  template <class T, int D>
  PM_PORTABLE static void deform(T* state, const T* /*constants*/, const Mat<T, D>& increment) {
    state[0] += (T(1.0) + state[0]) * determinantExcess(increment);
  }

  template <class T, int D>
  PM_PORTABLE static Response<T, D> respond(const T* state, const T* constants,
                                            const Mat<T, D>& rate) {
    const T dilation = state[0];
    const T volume = T(1.0) + dilation;
    const T modulus = constants[BulkModulus];
    const T viscosity = constants[Viscosity] * volume;
    const T isotropic = modulus * volume * dilation - T(2.0 / 3) * viscosity * trace(rate);
    Response<T, D> response;
    response.kirchhoff = makeSymmetric<T, D>([&](int i, int j) {
      return plusDiagonal(viscosity * (rate(i, j) + rate(j, i)), i, j, isotropic);
    });
    response.shear = T(0.0);
    response.lame = modulus * max(volume * (T(2.0) * volume - T(1.0)), T(1.0));
    response.viscosity = viscosity;
    response.strain = scaledIdentity<T, D>(dilation / T(D));
    response.volumeRatio = volume;
    response.energy = T(0.5) * modulus * dilation * dilation;
    response.thicknessStress = isotropic;
    return response;
  }

  template <int D>
  static void resume(double* state, const Mat<double, D>& strain, double /*across*/) {
    state[0] = trace(strain);
  }
};

}  // namespace pm::mpm
