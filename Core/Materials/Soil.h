#pragma once

#include "Core/Materials/SoilLaw.h"

namespace pm::materials {

struct Soil : SoilLaw {
  static constexpr const char* name = "Soil";
  static constexpr const char* documentation =
      "A Mohr-Coulomb soil, for FEA Solver and MPM Solver. In 2D it is never in plane stress.";
  static constexpr Range angles = {0, 90, "0 or more, and below 90", Range::BelowHigh};
  static constexpr std::array parameters = {
      density.with(1900, "Mass of a unit volume, with the water in its pores."),
      youngsModulus.with(3e7),
      poissonsRatio,
      Parameter{"FrictionAngle", "degrees", 30, angles, "0 for undrained clay."},
      Parameter{"DilationAngle", "degrees", 0, angles,
                "How fast it swells as it shears; in MPM Solver by 35% at most. It is at most "
                "the Friction Angle."},
      Parameter{"Cohesion", "Pa", 0, notNegative, "The shear strength under no normal stress."},
      Parameter{"TensileStrength", "Pa", 1e9, notNegative,
                "The tension cut-off; 0 for soil that cracks freely. The default leaves the "
                "Mohr-Coulomb criterion alone, as design charts do."},
      Parameter{"ResidualStrain", "", 0, notNegative,
                "The PlasticStrain at which it has softened to its residual strength, and dilates "
                "no more. With 0 it does not soften."},
      Parameter{"ResidualFrictionAngle", "degrees", 0, angles, "0 keeps the Friction Angle."},
      Parameter{"ResidualCohesion", "Pa", 0, notNegative,
                "What softening leaves of the Cohesion."}};
  static constexpr Traits traits = {ContactKind::Flowing, DemForm::None, flags};
  static constexpr std::array columns = columnsWith(output("PlasticVolumeStrain"));

  static void prepare(const Inputs& inputs, double* constants) {
    const Strength peak{inputs["FrictionAngle"], inputs["Cohesion"]};
    const Strength residual{inputs["ResidualFrictionAngle"], inputs["ResidualCohesion"]};
    const double strain = inputs["ResidualStrain"];
    inputs.requireAtMost("DilationAngle", "FrictionAngle");
    inputs.requireAtMost("ResidualFrictionAngle", "FrictionAngle");
    inputs.requireAtMost("ResidualCohesion", "Cohesion");
    inputs.require(
        strain > 0 || residual.frictionAngle + residual.cohesion == 0,
        "A residual strength is set, but ResidualStrain is 0. Give the plastic strain at "
        "which that strength is reached.");
    prepareWith(inputs, peak,
                {residual.frictionAngle > 0 ? residual.frictionAngle : peak.frictionAngle,
                 residual.cohesion},
                constants);
    if (!inputs.staysElastic) {
      constants[Dilation] = std::sin(inputs["DilationAngle"] * M_PI / 180);
      constants[Tension] = min(inputs["TensileStrength"] / (2 * constants[Mu]), most);
      constants[Softening] = strain > 0 ? min(1 / strain, most) : 0;
    }
  }
};

}  // namespace pm::materials
