#pragma once

#include "Core/Materials/Declaration.h"

namespace pm::materials {

/// It is no continuum, and so has no law.
struct Springs : Declaration {
  static constexpr const char* name = "Springs";
  static constexpr const char* documentation = "A raw lattice of equal springs, for DEM Solver.";
  static constexpr std::array parameters = {
      Parameter{"Stiffness", "N/m", 1000, positive, "Of each spring."},
      Parameter{"ParticleMass", "kg", 0, notNegative, "Of each particle. 0 takes it from Density."},
      Parameter{"BondCutoff", "m", 0, notNegative,
                "The distance up to which particles are bonded. 0 is 1.5 times their spacing."},
      density.with(1000, "Mass of a unit volume. It is used if Particle Mass is 0.")};
  static constexpr Traits traits = {ContactKind::Solid, DemForm::SpringLattice};
};

}  // namespace pm::materials
