#pragma once

#include "Core/Materials/Corotated.h"

namespace pm::materials {

/// Fixed corotated elasticity; its state is b = F Fᵀ − I. In FEA it is StVenantKirchhoff.
struct Elastic : Law {
  static constexpr const char* name = "Elastic";
  static constexpr const char* documentation =
      "An isotropic elastic solid: a bonded lattice in DEM Solver, fixed corotated in MPM Solver.";
  static constexpr std::array parameters = {
      density, youngsModulus.with(1e6),
      poissonsRatio.with(0.3, "Poisson's ratio, below 0.5. DEM Solver needs 0 or more."), friction,
      grainRestitution};
  static constexpr Traits traits = {ContactKind::Solid, DemForm::ElasticLattice,
                                    Hookean | ThinsElastically};

  static constexpr std::array columns = {StateColumn{"LeftCauchyGreen", StateColumn::Symmetric}};
  enum { Mu, Lambda, constantCount };

  static void prepare(const Inputs& inputs, double* constants) {
    const Lame moduli = inputs.moduli(inputs.plane);
    constants[Mu] = moduli.mu;
    constants[Lambda] = moduli.lambda;
  }

  template <class T, int D>
  PM_PORTABLE static void update(T* state, const T* /*constants*/, const Step<T, D>& step) {
    packSymmetric(deformed(unpackSymmetric<T, D>(state), step.increment), state);
  }

  template <class T, int D>
  PM_PORTABLE static Response<T, D> respond(const T* state, const T* constants,
                                            const Mat<T, D>& /*rate*/) {
    return corotated(unpackSymmetric<T, D>(state), constants[Mu], constants[Lambda]);
  }

  template <int D>
  static void resume(double* state, const Mat<double, D>& strain, double /*across*/) {
    packSymmetric(deformed(scaledIdentity<double, D>(0), strain), state);
  }
};

}  // namespace pm::materials
