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
};

/// How a 2D body behaves across its thickness: free (a plate), or held (a long section).
enum class PlaneState { Stress, Strain };

struct Lame {
  double mu;
  double lambda;
  double thicknessStress;  ///< σzz over the in-plane volume strain: λ in plane strain, else 0.
  double thinning;         ///< −εzz over the in-plane volume strain; 0 but in plane stress.

  template <class Visit>
  void forColumns(Visit& visit) {
    visit("Mu", mu);
    visit("Lambda", lambda);
    visit("ThicknessStress", thicknessStress);
    visit("Thinning", thinning);
  }
};

Lame lameOf(double youngsModulus, double poissonsRatio, int dimension, PlaneState state);

}  // namespace pm
