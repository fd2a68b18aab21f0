#pragma once

#include "Core/Materials/Declaration.h"
#include "Core/Model/Material.h"

namespace pm {

namespace materials {
struct Inputs;
}  // namespace materials

/// A material's declaration, for code that is not generic in the material.
struct MaterialType : materials::Traits {
  std::string name;
  int number = -1;  ///< Its place in the registry.
  bool hasLaw = false;
  std::string documentation = {};
  std::vector<materials::Parameter> parameters = {};
  std::vector<materials::StateColumn> columns = {};
  std::vector<materials::Preset> presets = {};
  materials::Variant variant = {};
  /// Null without a law.
  void (*prepare)(const materials::Inputs& inputs, double* constants) = nullptr;

  /// Null if it has none of that name.
  const materials::Parameter* find(const std::string& parameter) const;
};

/// Those of the registry, in its order.
const std::vector<MaterialType>& materialTypes();

/// For a name that is not in the registry, a type that no solver takes.
const MaterialType& typeOf(const Material& material);

/// With every parameter of that kind of material at its default.
Material defaultsOf(const std::string& kind);

/// What geometry is made of when it is given no material.
Material defaultMaterial();

const Range& rangeOf(const Material& material, const std::string& parameter);

/// Throws for a parameter that is out of its range.
void check(const Material& material);

inline bool suitsFea(const MaterialType& type) {
  return type.has(materials::Hookean) || type.has(materials::Yields) ||
         type.has(materials::Breaks) || type.has(materials::IsSoil);
}

/// For a message: ", or use FEA Solver." or the like, naming a solver and analysis that take it.
std::string otherSolverFor(const MaterialType& type, bool wantsEquilibrium);

/// "A, B or C", for a message: the materials for which `holds` does.
std::string materialsThat(bool (*holds)(const MaterialType&));

}  // namespace pm
