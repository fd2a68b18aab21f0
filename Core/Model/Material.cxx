#include "Core/Model/Material.h"

#include <cmath>

#include "Core/Model/Error.h"

namespace pm {
namespace {

struct Range {
  bool (*holds)(double);
  const char* words;
};

// Far wider than any unit system needs, and narrow enough for products to stay finite.
constexpr double smallest = 1e-30;
constexpr double largest = 1e30;

constexpr Range positive{[](double x) { return x >= smallest && x <= largest; },
                         "greater than 0 (from 1e-30 to 1e30)"};
constexpr Range notNegative{[](double x) { return x >= 0 && x <= largest; },
                            "0 or more (up to 1e30)"};
constexpr Range finite{[](double x) { return std::abs(x) <= largest; },
                       "a finite number (up to 1e30)"};

const Range& rangeOf(const std::string& name) {
  static const std::map<std::string, Range> ranges = {
      {"BondCutoff", notNegative},
      {"BulkModulus", positive},
      {"Cohesion", notNegative},
      {"Copies", {[](double x) { return x >= 0 && x <= 1e8; }, "from 0 to 1e8"}},
      {"CriticalCompression", {[](double x) { return x >= 0 && x < 1; }, "0 or more, and below 1"}},
      {"CriticalStretch", notNegative},
      {"Density", positive},
      {"FractureEnergy", notNegative},
      {"Friction", notNegative},
      {"FrictionAngle", {[](double x) { return x >= 0 && x < 90; }, "0 or more, and below 90"}},
      {"GrainSize", notNegative},
      {"Hardening", notNegative},
      {"HardeningModulus", notNegative},
      {"InsertionRate", notNegative},
      {"InsertionStart", notNegative},
      {"LengthScale", positive},
      {"Mass", positive},
      {"MaximumHardening", {[](double x) { return x >= 1 && x <= 1e6; }, "from 1 to 1e6"}},
      {"MinimumHardening", {[](double x) { return x >= 0 && x <= 1; }, "from 0 to 1"}},
      {"ParticleMass", notNegative},
      {"PoissonsRatio",
       {[](double x) { return x > -1 && x < 0.5; },
        "above -1 and below 0.5 (0.49 is nearly incompressible)"}},
      {"Restitution", {[](double x) { return x >= 0 && x <= 1; }, "from 0 to 1"}},
      {"RollingFriction", {[](double x) { return x >= 0 && x <= 10; }, "from 0 to 10"}},
      {"SizeRatio", {[](double x) { return x >= 1 && x <= 100; }, "from 1 to 100"}},
      {"Stiffness", positive},
      {"TensileStrength", positive},
      {"Thickness", positive},
      {"Viscosity", notNegative},
      {"Volume", positive},
      {"YieldStress", positive},
      {"YoungsModulus", positive},
  };
  const auto found = ranges.find(name);
  return found == ranges.end() ? finite : found->second;
}

}  // namespace

double Material::parameter(const std::string& parameterName) const {
  const auto found = parameters.find(parameterName);
  if (found == parameters.end()) {
    throw Error("Material ", name, " has no ", parameterName, ". Give it one in Particle Body.");
  }
  return found->second;
}

Material defaultMaterial() {
  return {"Elastic", {{"Density", 1000}, {"YoungsModulus", 1e6}, {"PoissonsRatio", 0.3}}};
}

void checkParameter(const std::string& name, double value) {
  const Range& range = rangeOf(name);
  if (!range.holds(value)) {
    throw Error(name, " is ", value, ". It must be ", range.words, ".");
  }
}

Lame lameOf(double youngsModulus, double poissonsRatio, int dimension, PlaneState state) {
  const double mu = youngsModulus / (2 * (1 + poissonsRatio));
  if (dimension == 2 && state == PlaneState::Stress) {
    const double thinning = poissonsRatio / (1 - poissonsRatio);
    return {mu, 2 * mu * thinning, 0, thinning};
  }
  const double lambda = 2 * mu * poissonsRatio / (1 - 2 * poissonsRatio);
  return {mu, lambda, dimension == 2 ? lambda : 0, 0};
}

}  // namespace pm
