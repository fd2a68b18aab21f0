#include "Core/Model/Material.h"

#include "Core/Model/Error.h"

namespace pm {

double Material::parameter(const std::string& parameterName) const {
  const auto found = parameters.find(parameterName);
  if (found == parameters.end()) {
    throw Error("Material ", name, " has no ", parameterName, ". Give it one in Particle Body.");
  }
  return found->second;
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
