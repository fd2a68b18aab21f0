#pragma once

#include "Core/Materials/DruckerPrager.h"

namespace pm::materials {

/// Drucker and Prager's soil. In 2D it is in plane strain, where the cone is Mohr and Coulomb's
/// criterion.
struct Sand : Law {
  static constexpr const char* name = "Sand";
  static constexpr const char* documentation =
      "Loose grains that fill the shape in DEM Solver. In MPM Solver a Drucker-Prager soil, which "
      "reads only Density, the moduli, Friction Angle and Cohesion.";
  static constexpr std::array parameters = {
      density.with(1600, "Mass of a unit volume of the shape, pores included."),
      Parameter{youngsModulus.name, youngsModulus.unit, 0, notNegative,
                "Of the soil, or in DEM Solver of the contacts. 0 is 1e7, or in DEM Solver as much "
                "more as a "
                "deep bed needs to stand. A stiffer material needs a shorter step."},
      poissonsRatio,
      Parameter{"FrictionAngle", "degrees", 30,
                Range{0, 90, "0 or more, and below 90", Range::BelowHigh},
                "The soil's own in MPM Solver. In DEM Solver it is between two grains, and the "
                "slope of a heap also depends on Rolling Friction."},
      restitution.with(0.3),
      rollingFriction.with(0.2),
      Parameter{
          "Cohesion", "Pa", 0, notNegative,
          "In MPM Solver, the shear strength under no pressure. In DEM Solver, the pull "
          "that parts two grains once they have touched, over the cross-section of the smaller."},
      Parameter{"GrainSize", "m", 0, notNegative,
                "The diameter of the largest grains. 0 is the solver's Spacing."},
      sizeRatio.with(1.25,
                     "The largest diameter over the smallest. Equal grains tend to form a crystal, "
                     "most of all in 2D.")};
  static constexpr Traits traits = {ContactKind::Flowing, DemForm::Grains, HasStrength};

  static constexpr std::array columns = {output("PlasticStrain"), StateColumn{"Gap"},
                                         StateColumn{"ElasticStrain", StateColumn::Symmetric}};
  enum { PlasticStrain, Gap, Strain };
  enum { Mu, Lambda, Sine, Cohesion, constantCount };

  static void prepare(const Inputs& inputs, double* constants) {
    const Lame moduli = inputs.moduli(PlaneState::Strain);
    const double angle = inputs["FrictionAngle"] * M_PI / 180;
    constants[Mu] = moduli.mu;
    constants[Lambda] = moduli.lambda;
    constants[Sine] = std::sin(angle);
    constants[Cohesion] = min(inputs["Cohesion"] * std::cos(angle) / (2 * moduli.mu), 1e9);
  }

  template <class T, int D>
  PM_PORTABLE static void update(T* state, const T* constants, const Step<T, D>& step) {
    constexpr double gapThatTears = 0.1;
    const T bound = max(T(1.0) - T(1 / gapThatTears) * state[Gap], T(0.0));
    Mat<T, D> strain = strainedFurther(unpackSymmetric<T, D>(state + Strain), step.increment);
    const T shear =
        yieldAsGrains(strain, state[Gap], bulkOverTwoMu<T, D>(constants[Mu], constants[Lambda]),
                      constants[Sine], bound * constants[Cohesion]);
    state[PlasticStrain] += T(std::sqrt(4.0 / 3)) * shear;
    packSymmetric(strain, state + Strain);
  }

  template <class T, int D>
  PM_PORTABLE static Response<T, D> respond(const T* state, const T* constants,
                                            const Mat<T, D>& /*rate*/) {
    return hencky(unpackSymmetric<T, D>(state + Strain), T(0.0), constants[Mu], constants[Lambda]);
  }

  template <int D>
  static void resume(double* state, const Mat<double, D>& strain, double /*across*/) {
    packSymmetric(strain, state + Strain);
  }
};

}  // namespace pm::materials
