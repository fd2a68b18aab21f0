#pragma once

#include "Core/Materials/Hencky.h"
#include "Core/Materials/Liquid.h"

namespace pm::materials {

/// A Liquid with a yield stress. Below that it is elastic, so it stops dead (Saramito 2007).
struct Bingham : Law {
  static constexpr const char* name = Liquid::variant.material;
  static constexpr const char* documentation =
      "Mud, debris or fresh concrete, for MPM Solver: a Liquid with a Yield Stress.";
  static constexpr std::array parameters = {
      density.with(1800), Liquid::parameters[1],
      Liquid::parameters[2].with(1, "The rise of shear stress with the rate of shear."),
      Liquid::parameters[3].with(100, "The shear stress below which it does not flow.")};
  static constexpr Traits traits = {ContactKind::Flowing, DemForm::None,
                                    SharesPressure | ShearsAtWalls};

  static constexpr std::array columns = {Liquid::columns[0], Liquid::columns[1], Liquid::columns[2],
                                         StateColumn{"Distortion", StateColumn::Symmetric}};
  template <int D>
  static constexpr int distortionAt = Liquid::slowDilation<D> + 1;
  /// A body that touches it sees the first viscosity, and does not slip.
  enum {
    BulkModulus,
    ViscosityAtBodies,
    RelaxationRate,
    Viscosity,
    Mu,
    YieldStrain,
    constantCount
  };

  static void prepare(const Inputs& inputs, double* constants) {
    constexpr double wantedYieldStrain = 0.002;
    const double strength = inputs["YieldStress"];
    Liquid::prepare(inputs, constants);
    constants[Viscosity] = inputs["Viscosity"];
    constants[ViscosityAtBodies] = constants[Viscosity] + 1e4 * strength;
    // No stiffer than shortens the step by a tenth, as long as its elastic strain stays small.
    constants[Mu] = clamp(0.1 * constants[BulkModulus], 25 * strength,
                          max(strength / (2 * wantedYieldStrain), 0.0));
    constants[YieldStrain] = strength > 0 ? strength / (2 * constants[Mu]) : 0;
  }

  template <class T, int D>
  PM_PORTABLE static void update(T* state, const T* constants, const Step<T, D>& step) {
    Liquid::update(state, constants, step);
    const SplitStrain<T, D> trial(
        strainedFurther(unpackSymmetric<T, D>(state + distortionAt<D>), step.increment));
    const T kept = min(constants[YieldStrain] / max(trial.radius(), T(1e-18)), T(1.0));
    packSymmetric(trial.joined(kept, T(0.0)), state + distortionAt<D>);
  }

  template <class T, int D>
  PM_PORTABLE static Response<T, D> respond(const T* state, const T* constants,
                                            const Mat<T, D>& rate) {
    const T ofLiquid[] = {constants[BulkModulus], constants[Viscosity], constants[RelaxationRate]};
    Response<T, D> response = Liquid::respond(state, ofLiquid, rate);
    const Mat<T, D> distortion = unpackSymmetric<T, D>(state + distortionAt<D>);
    for (int i = 0; i < D; ++i) {
      for (int j = 0; j < D; ++j) {
        response.kirchhoff(i, j) += T(2.0) * constants[Mu] * distortion(i, j);
        response.strain(i, j) += distortion(i, j);
      }
    }
    response.shear = constants[Mu];
    response.lame -= T(2.0 / D) * constants[Mu];
    response.energy += constants[Mu] * squaredNorm(distortion);
    return response;
  }

  template <class T>
  PM_PORTABLE static ShearStrength<T> shearStrength(const T* /*state*/, const T* constants) {
    return {T(2.0) * constants[Mu] * constants[YieldStrain], T(0.0), constants[Viscosity]};
  }

  template <int D>
  static void resume(double* state, const Mat<double, D>& strain, double across) {
    Liquid::resume(state, strain, across);
    packSymmetric(SplitStrain<double, D>(strain).joined(1, 0), state + distortionAt<D>);
  }
};

}  // namespace pm::materials
