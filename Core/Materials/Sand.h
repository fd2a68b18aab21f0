#pragma once

#include "Core/Materials/Soil.h"

namespace pm::materials {

/// As a continuum, a soil that neither dilates nor softens, and has no tension cut-off.
struct Sand : SoilLaw {
  using SteppedAs = Soil;

  static constexpr const char* name = "Sand";
  static constexpr const char* documentation =
      "Loose grains that fill the shape in DEM Solver. In MPM Solver and FEA Solver a "
      "Mohr-Coulomb soil, which reads only Density, the moduli, Friction Angle and Cohesion.";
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
      twistingFriction,
      surfaceEnergy,
      Parameter{
          "Cohesion", "Pa", 0, notNegative,
          "In MPM Solver, the shear strength under no pressure. In DEM Solver, the pull "
          "that parts two grains once they have touched, over the cross-section of the smaller."},
      Parameter{"GrainSize", "m", 0, notNegative,
                "The diameter of the largest grains. 0 is the solver's Spacing."},
      sizeRatio.with(1.25,
                     "The largest diameter over the smallest. Equal grains tend to form a crystal, "
                     "most of all in 2D.")};
  static constexpr Traits traits = {ContactKind::Flowing, DemForm::Grains, flags};
  static constexpr std::array columns = columnsWith({"PlasticVolumeStrain"});

  static void prepare(const Inputs& inputs, double* constants) {
    const Strength strength{inputs["FrictionAngle"], inputs["Cohesion"]};
    prepareWith(inputs, strength, strength, constants);
  }
};

}  // namespace pm::materials
