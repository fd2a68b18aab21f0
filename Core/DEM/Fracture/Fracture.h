#pragma once

#include <unordered_map>

#include "Core/DEM/Fracture/FractureRule.h"
#include "Core/DEM/Lattice/Network.h"
#include "Core/Math/Random.h"
#include "Core/State/Archive.h"

namespace pm::dem {

/// For each site of a `Brittle` body, from its TensileStrength or its FractureEnergy.
std::vector<Strength> strengthsOf(const Body& body, const LatticeBody& lattice, int dimension,
                                  Random random);

/// Keeps cracks from starting where a support or force acts on sites outside the surface.
void reinforceGrips(const Network& network, const std::vector<int>& outside,
                    std::vector<Strength>& strengths);

/// What is left of a bond, whose sites are named by global id.
struct DamageUpdate {
  int first;
  int second;
  double share;
  double spent;

  template <class Visit>
  void forColumns(Visit& visit) {
    visit("Id", first);
    visit("OtherId", second);
    visit("IntactShare", share);
    visit("SpentEnergy", spent);
  }
};

/// Weakens and breaks the bonds of a network, and knows which.
class Fracture {
 public:
  Fracture(Network& network, const std::vector<Strength>& strengths)
      : network_(network), strengths_(strengths) {}

  /// No bond is stretched less than this share of its site's largest principal strain.
  static constexpr double leastShareAlongBond = 0.5;

  /// Applies the FractureRule to a site, and adds the bonds that it weakens to `changed`.
  void check(int site, const BondProbe& probe, std::vector<int>& changed);

  /// Leaves a whole bond the share that an earlier run left it.
  void inherit(int index, double share);

  /// Takes over what another rank did to a bond, unless this one did more. Returns whether it has.
  bool merge(int index, double share, double spent, bool winsTie);
  void endStep() { energiesOfStep_.clear(); }

  BondDamage& damageOf(int index);
  const std::vector<BondDamage>& damages() const { return damages_; }

  int brokenCount() const { return totals_.broken; }
  double energy() const { return totals_.energy; }

  /// These two take over what a device has done: each step, and for each frame.
  void add(const CrackTotals& more) {
    totals_ = {totals_.energy + more.energy, totals_.broken + more.broken};
  }
  void setDamage(std::vector<BondDamage> damages, std::vector<int>& changed);

  /// Makes all bonds whole.
  void heal(std::vector<int>& changed);
  void transferEnergy(const Archive& archive) {
    archive.totals("Cracks")("Energy", totals_.energy);
  }

 private:
  struct Ledger;

  void apply(const BondDamage& damage) {
    damage.applyTo(network_.bonds.data(), network_.isDamaged.data());
  }

  Network& network_;
  const std::vector<Strength>& strengths_;
  std::vector<BondDamage> damages_;
  std::unordered_map<int, std::size_t> damageOfBond_;
  CrackTotals totals_;
  std::map<int, double> energiesOfStep_;  ///< By bond.
};

}  // namespace pm::dem
