#include "Core/Materials/MaterialType.h"

#include "Core/Materials/Registry.h"

namespace pm {
namespace {

template <class Declared>
decltype(MaterialType::prepare) prepareOf() {
  if constexpr (materials::hasLaw<Declared>) {
    return Declared::prepare;
  } else {
    return nullptr;
  }
}

template <class... Declared>
std::vector<MaterialType> typesOf(materials::List<Declared...> /*registry*/) {
  int number = 0;
  return {{Declared::traits,
           Declared::name,
           number++,
           materials::hasLaw<Declared>,
           Declared::documentation,
           {Declared::parameters.begin(), Declared::parameters.end()},
           {Declared::columns.begin(), Declared::columns.end()},
           Declared::presets(),
           Declared::variant,
           prepareOf<Declared>()}...};
}

}  // namespace

const materials::Parameter* MaterialType::find(const std::string& parameter) const {
  for (const materials::Parameter& own : parameters) {
    if (own.name == parameter) {
      return &own;
    }
  }
  return nullptr;
}

const std::vector<MaterialType>& materialTypes() {
  static const std::vector<MaterialType> types = typesOf(materials::Registry());
  return types;
}

const MaterialType& typeOf(const Material& material) {
  for (const MaterialType& type : materialTypes()) {
    if (type.name == material.name) {
      return type;
    }
  }
  static const MaterialType unknown{};
  return unknown;
}

Material defaultsOf(const std::string& kind) {
  Material material{kind, {}};
  for (const materials::Parameter& parameter : typeOf(material).parameters) {
    material.parameters[parameter.name] = parameter.defaultValue;
  }
  return material;
}

// Stored set-ups have it without the parameters of contact, which solvers then take at their
// defaults.
Material defaultMaterial() {
  Material material = defaultsOf(materials::Elastic::name);
  material.parameters.erase(materials::friction.name);
  material.parameters.erase(materials::restitution.name);
  return material;
}

const Range& rangeOf(const Material& material, const std::string& parameter) {
  const materials::Parameter* found = typeOf(material).find(parameter);
  // A set-up that was edited by hand may give it another material's, such as Friction.
  for (const MaterialType& other : materialTypes()) {
    found = found != nullptr ? found : other.find(parameter);
  }
  return found != nullptr ? found->range : anyFinite;
}

void check(const Material& material) {
  for (const auto& [name, value] : material.parameters) {
    checkParameter(name, value, rangeOf(material, name));
  }
}

std::string otherSolverFor(const MaterialType& type, bool wantsEquilibrium) {
  if (wantsEquilibrium && suitsFea(type)) {
    return ", or use FEA Solver.";
  }
  if (wantsEquilibrium && type.isLattice()) {
    return ", or use DEM Solver.";
  }
  if (!type.hasLaw && type.demForm == DemForm::None) {
    return ".";
  }
  return std::string(type.hasLaw ? ", or use MPM Solver" : ", or use DEM Solver") +
         (wantsEquilibrium ? " with Analysis Dynamic." : ".");
}

std::string materialsThat(bool (*holds)(const MaterialType&)) {
  std::string names;
  std::string last;
  for (const MaterialType& type : materialTypes()) {
    if (holds(type)) {
      names += (names.empty() ? "" : ", ") + last;
      last = type.name;
    }
  }
  return names.empty() ? last : names + " or " + last;
}

}  // namespace pm
