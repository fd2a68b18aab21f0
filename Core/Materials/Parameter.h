#pragma once

#include "Core/Model/Range.h"

namespace pm::materials {

/// A property of a material, as the user sees it.
struct Parameter {
  const char* name;
  const char* unit;  ///< In SI, or empty. It is shown in the documentation's first sentence.
  double defaultValue;
  Range range;
  const char* documentation;
  bool isAdvanced = false;
  /// If not null, its name in the panel and in pvpython. What users store keeps `name`.
  const char* label = nullptr;

  /// The same with another default, and perhaps other documentation.
  constexpr Parameter with(double value, const char* words = nullptr) const {
    return {name, unit, value, range, words != nullptr ? words : documentation, isAdvanced, label};
  }
  /// The same, but hidden until the panel shows advanced properties.
  constexpr Parameter advanced() const {
    return {name, unit, defaultValue, range, documentation, true, label};
  }
};

// Parameters that several materials have, and that mean the same in each.

inline constexpr Parameter density{"Density", "kg/m³", 1000, positive, "Mass of a unit volume."};
inline constexpr Parameter youngsModulus{
    "YoungsModulus", "Pa", 1e7, positive,
    "Young's modulus. A stiffer material needs a shorter step."};
inline constexpr Parameter poissonsRatio{
    "PoissonsRatio", "", 0.3,
    Range{-1, 0.5, "above -1 and below 0.5 (0.49 is nearly incompressible)", Range::Open},
    "Poisson's ratio, below 0.5."};
inline constexpr Parameter friction{
    "Friction", "", 0.5, notNegative,
    "Coulomb's coefficient. Of two bodies that touch, the lower counts."};
inline constexpr Parameter restitution{
    "Restitution", "", 0.5, zeroToOne,
    "The share of its speed that a particle keeps in a head-on bounce, in DEM Solver. Of two that "
    "touch, the lower counts."};
inline constexpr Parameter grainRestitution{
    restitution.name,
    "",
    restitution.defaultValue,
    zeroToOne,
    "The coefficient of restitution of its chips, and of grains that strike it, in DEM Solver. The "
    "body itself rebounds as an elastic solid does, less what Bond Damping takes.",
    false,
    "Grain Restitution"};
inline constexpr Parameter rollingFriction{
    "RollingFriction", "", 0, Range{0, 10, "from 0 to 10"},
    "The largest torque against rolling, over the normal force times the reduced radius."};
inline constexpr Parameter twistingFriction{
    "TwistingFriction",
    "",
    0,
    rollingFriction.range,
    "The largest torque against a spin about the normal of a contact, over the normal force times "
    "the reduced radius.",
    true};
inline constexpr Parameter surfaceEnergy{
    "SurfaceEnergy", "J/m²", 0, notNegative,
    "The work of adhesion between two grains in DEM Solver, by the JKR theory: twice the energy of "
    "one surface. Of two that touch, the lower counts."};
inline constexpr Parameter sizeRatio{
    "SizeRatio", "", 1, Range{1, 100, "from 1 to 100"},
    "The largest size over the smallest, among copies or the spheres at bare points. The given "
    "size is the largest, and all sizes between are equally likely."};

}  // namespace pm::materials
