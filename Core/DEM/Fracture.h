#pragma once

#include <functional>

#include "Core/DEM/Network.h"
#include "Core/Simulation/Checkpoint.h"

namespace pm::dem {

/// When a site's bonds break.
struct Strength {
  double strain = 1e30;
  bool isStress = false;  ///< The limit holds in every direction, not only along the bonds.
};

/// For each site of a `Brittle` body, from its TensileStrength or its FractureEnergy.
std::vector<Strength> strengthsOf(const Body& body, const LatticeBody& lattice, int dimension);

/// The strain and energy of a few bonds of a network, with its sites where they are now.
class BondProbe {
 public:
  BondProbe(const Network& network, std::function<Vector3(int)> positionOf)
      : network_(network), law_(network.law.curve()), positionOf_(std::move(positionOf)) {}

  double strainOf(const Bond& bond) const;
  double largestPrincipalStrain(int site, int dimension) const;

  /// With half of each of its bonds'.
  double energyOf(int site) const;
  double energyReleasedBy(const Bond& bond) const;

 private:
  double extensionOf(const Bond& bond) const;
  double swellingOf(int site) const;

  const Network& network_;
  BondCurve law_;
  std::function<Vector3(int)> positionOf_;
};

/// Breaks the bonds of a network, and knows which it broke.
class Fracture {
 public:
  Fracture(Network& network, const std::vector<Strength>& strengths, int dimension)
      : network_(network), strengths_(strengths), dimension_(dimension) {}

  struct Break {
    int index;
    Bond bond;  ///< As it was.
  };

  /// No bond is stretched less than this share of its site's largest principal strain.
  static constexpr double leastShareAlongBond = 0.5;

  /// Breaks those bonds of these sites that are past their limit. With `acrossBonds`, a whole site
  /// that is past its strength between its bonds also loses the most stretched one.
  void check(const std::vector<int>& sites, bool acrossBonds, const BondProbe& probe);

  const std::vector<Break>& breaks() const { return breaks_; }
  double energy() const { return energy_; }

  /// Mends all bonds, calls `whenWhole`, and breaks the stored ones, if those differ.
  void transferState(Archive& archive, const std::function<void()>& whenWhole);

 private:
  void sever(int index);

  Network& network_;
  const std::vector<Strength>& strengths_;
  int dimension_;
  std::vector<Break> breaks_;
  double energy_ = 0;
};

}  // namespace pm::dem
