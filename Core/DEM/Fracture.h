#pragma once

#include <functional>
#include <optional>
#include <unordered_map>

#include "Core/DEM/Network.h"
#include "Core/Numerics/Random.h"
#include "Core/Simulation/Checkpoint.h"

namespace pm::dem {

/// When a site's bonds begin to fail.
struct Strength {
  double strain = 1e30;

  /// Whether a bond gives way gradually, until it has taken its share of a fracture energy. Its
  /// whole force then counts, the part from pressure too. Otherwise it snaps at that strain.
  bool softens = false;
};

/// For each site of a `Brittle` body, from its TensileStrength or its FractureEnergy.
std::vector<Strength> strengthsOf(const Body& body, const LatticeBody& lattice, int dimension,
                                  Random random);

/// Keeps cracks from starting where a support or force acts on sites outside the surface.
void reinforceGrips(const Network& network, const std::vector<int>& outside,
                    std::vector<Strength>& strengths);

/// The strain and energy of a few bonds of a network, with its sites where they are now.
class BondProbe {
 public:
  using Places = std::function<Vector3(int)>;

  BondProbe(const Network& network, Places now, Places aStepAgo)
      : network_(network),
        law_(network.law.curve()),
        positionOf_(std::move(now)),
        lastPositionOf_(std::move(aStepAgo)) {}

  /// In the last step.
  double growthOf(const Bond& bond) const;

  /// The law at the bond's present strain.
  LawValue<double> valueOf(const Bond& bond) const;

  /// Tension positive.
  double pressureOf(int site) const { return network_.dilationStiffness(site) * swellingOf(site); }

  /// None if the site's bonds span too few directions.
  std::optional<double> largestPrincipalStrain(int site, int dimension) const;

  /// With half of each of its bonds'.
  double energyOf(int site) const;

 private:
  double swellingOf(int site) const;

  const Network& network_;
  BondCurve law_;
  Places positionOf_;
  Places lastPositionOf_;
};

/// What is left of a bond, whose sites are named by public id.
struct WoundNews {
  int first;
  int second;
  double share;
  double spent;
};

/// Weakens and breaks the bonds of a network, and knows which.
class Fracture {
 public:
  Fracture(Network& network, const std::vector<Strength>& strengths, int dimension)
      : network_(network), strengths_(strengths), dimension_(dimension) {}

  struct Wound {
    int index;
    Bond whole;
    double share = 1;  ///< Of its stiffness and area that is left.
    double spent = 0;  ///< The energy that it has taken.
  };

  /// No bond is stretched less than this share of its site's largest principal strain.
  static constexpr double leastShareAlongBond = 0.5;

  /// Weakens those bonds of a site that are past their limit, and adds them to `changed`. A whole
  /// site that does not soften goes by its largest principal strain, and snaps its longest bond.
  void check(int site, const BondProbe& probe, std::vector<int>& changed);

  /// Leaves a whole bond the share that an earlier run left it.
  void inherit(int index, double share);

  /// Takes over what another rank did to a bond, unless this one did more. Returns whether it has.
  bool merge(int index, double share, double spent, bool winsTie);
  void endStep() { energiesOfStep_.clear(); }

  Wound& woundOf(int index);
  const std::vector<Wound>& wounds() const { return wounds_; }
  int brokenCount() const { return totals_.broken; }
  double energy() const { return totals_.energy; }

  /// Lists in `changed` the bonds that reading may have altered.
  void transferState(Archive& archive, std::vector<int>& changed);
  void heal(std::vector<int>& changed);
  /// Reads what another rank saved, and returns its wounds.
  std::vector<Wound> addEnergyFrom(Archive& archive);

 private:
  struct Totals {
    double energy = 0;
    int broken = 0;
  };

  bool soften(int index, const Strength& strength, const BondProbe& probe);
  void snap(int site, int index, const BondProbe& probe, std::vector<int>& changed);
  bool weaken(int index, double kept, const BondProbe& probe);
  void apply(const Wound& wound);

  Network& network_;
  const std::vector<Strength>& strengths_;
  int dimension_;
  std::vector<Wound> wounds_;
  std::unordered_map<int, std::size_t> woundOfBond_;
  Totals totals_;
  std::map<int, double> energiesOfStep_;  ///< By bond.
};

}  // namespace pm::dem
