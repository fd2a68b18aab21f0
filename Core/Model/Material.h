#pragma once

#include <map>
#include <string>
#include <vector>

namespace pm {

/// A material as the user typed it. Each solver reads the parameters that its law needs.
struct Material {
  std::string name;
  std::map<std::string, double> parameters;
  /// Plastic strain, stress, plastic strain, stress, …; or empty.
  std::vector<double> hardeningCurve = {};
  /// A sieve curve: diameter, share of the mass that passes, …; or empty.
  std::vector<double> sizeDistribution = {};

  /// Throws if the material lacks the parameter.
  double parameter(const std::string& parameterName) const;
};

/// How a 2D body behaves across its thickness: free (a plate), held (a long section), or as the
/// section of a ring about the y axis.
enum class PlaneState { Stress, Strain, Axisymmetric };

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
