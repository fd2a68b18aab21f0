#pragma once

#include <array>
#include <string>
#include <vector>

#include "Core/Materials/Parameter.h"

namespace pm {

/// How the bodies of a material meet others.
enum class ContactKind {
  Flowing,  ///< They have no shape to keep. In MPM they mix with all others that flow.
  Solid,    ///< Each piece touches the rest with friction.
  Rigid
};

/// What DEM makes of a body, and the parameters that it then reads besides Density.
enum class DemForm {
  None,
  ElasticLattice,  ///< The moduli, Friction and Restitution.
  SpringLattice,   ///< Stiffness, ParticleMass and BondCutoff.
  RigidSpheres,    ///< A sphere or a clump: those of a contact, Friction, Radius and SizeRatio.
  Grains,          ///< Those of a contact, FrictionAngle, GrainSize and SizeRatio.
  Drops            ///< BulkModulus and Viscosity.
};

namespace materials {

enum Trait {
  /// YoungsModulus and PoissonsRatio say all about it. FEA, MPM's equilibrium and beam theory
  /// take it.
  Hookean = 1 << 0,
  /// It has the CohesiveLaw, with the state Damage, at 1 when broken, and CrackStrain.
  Breaks = 1 << 1,
  /// It fails at a stress, which a semi-implicit step overstates.
  HasStrength = 1 << 2,
  /// Its law is 2D in a plate, and Response::thinning gives the plate's thickness.
  ThinsElastically = 1 << 3,
  /// Its state is the dilation and then its gradient, its constants start with the bulk modulus and
  /// the viscosity, and MPM smooths its pressure on the grid.
  SharesPressure = 1 << 4,
  /// It has Metal's law, which FEA takes too, and may have a HardeningCurve.
  Yields = 1 << 5,
  /// It has the SoilLaw, which FEA takes too.
  IsSoil = 1 << 6,
  /// Its flow rule fixes its change of volume, which would lock a grid. Its state has
  /// PlasticStrain.
  Locks = 1 << 7,
  /// It slips on a wall that grips harder than its shearStrength().
  ShearsAtWalls = 1 << 8
};

/// What a material is to the solvers. They ask for these, and never for its name.
struct Traits {
  ContactKind contactKind = ContactKind::Solid;
  DemForm demForm = DemForm::None;
  int flags = 0;

  constexpr bool has(Trait trait) const { return (flags & trait) != 0; }
  constexpr bool flows() const { return contactKind == ContactKind::Flowing; }
  constexpr bool isRigid() const { return contactKind == ContactKind::Rigid; }
  constexpr bool hasGrains() const { return demForm == DemForm::Grains; }
  /// Whether MPM takes it in an axisymmetric model.
  constexpr bool formsRings() const { return !isRigid() && !has(Breaks) && !has(SharesPressure); }
  constexpr bool isLattice() const {
    return demForm == DemForm::ElasticLattice || demForm == DemForm::SpringLattice;
  }
};

/// A named part of a law's state. All its numbers start at 0.
struct StateColumn {
  enum Shape {
    Scalar,
    Vector,
    Symmetric,  ///< In the order of packSymmetric.
    ScalarIn2D
  };

  const char* name;
  Shape shape = Scalar;
  bool isOutput = false;                   ///< If so, a scalar that is put out as a point array.
  double neutral = 0;                      ///< The state holds the value less this.
  const char* neutralParameter = nullptr;  ///< If not null, it gives that value.

  constexpr int width(int dimension) const {
    const int widths[] = {1, dimension, dimension * (dimension + 1) / 2, 3 - dimension};
    return widths[shape];
  }
};

constexpr StateColumn output(const char* name, double neutral = 0) {
  return {name, StateColumn::Scalar, true, neutral};
}

/// Another entry in the list of materials: the same one, with some other defaults.
struct Preset {
  struct Default {
    std::string parameter;
    double value;
  };

  const char* name;
  const char* documentation;
  std::vector<Default> defaults;
};

/// A body whose `parameter` is not 0 is solved as another `material`, whose law costs more.
struct Variant {
  const char* parameter = nullptr;
  const char* material = nullptr;
};

/// A material derives from this or from Law, and adds its `name`, `documentation`, `parameters` in
/// the order of the panel, and `traits`.
struct Declaration {
  static constexpr std::array<StateColumn, 0> columns = {};
  static constexpr Variant variant = {};
  static std::vector<Preset> presets() { return {}; }
};

}  // namespace materials
}  // namespace pm
