#pragma once

#include <map>
#include <string>

namespace pm {

/// A material as the user typed it. Each solver reads the parameters that its law needs.
struct Material {
  std::string name;
  std::map<std::string, double> parameters;

  /// Throws if the material lacks the parameter.
  double parameter(const std::string& parameterName) const;

  /// It has no shape of its own to keep.
  bool flows() const { return name == "Liquid" || name == "Sand" || name == "Snow"; }
};

/// What geometry is made of when it is given no material.
Material defaultMaterial();

/// Throws if `value` is not a possible value of the parameter, in whichever material.
void checkParameter(const std::string& name, double value);

/// How a 2D body behaves across its thickness: free (a plate), or held (a long section).
enum class PlaneState { Stress, Strain };

struct Lame {
  double mu;
  double lambda;
  double thicknessStress;  ///< σzz over the in-plane volume strain: λ in plane strain, else 0.
  double thinning;         ///< −εzz over the in-plane volume strain; 0 but in plane stress.
};

Lame lameOf(double youngsModulus, double poissonsRatio, int dimension, PlaneState state);

}  // namespace pm
