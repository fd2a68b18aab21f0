#include "Core/DEM/Fracture/Fracture.h"

#include <set>
#include <utility>

namespace pm::dem {
namespace {

// The typed strength is that of the weakest sites. Were all alike, an even stress would break them
// all in one step, and no crack would form.
constexpr double strengthScatter = 0.05;

// A gripped site half a spacing outside the surface strains its bonds by half as much again.
constexpr double gripConcentration = 1.5;

}  // namespace

std::vector<Strength> strengthsOf(const Body& body, const LatticeBody& lattice, int dimension,
                                  Random random) {
  const SeededBody& sites = lattice.particles;
  const Eigen::ArrayXd stresses = parameterAt(body, "TensileStrength", sites.places());
  const Eigen::ArrayXd energies = parameterAt(body, "FractureEnergy", sites.places());

  // The energy, at a strain of 1, of the bonds that cross a unit of area, as a mean over its
  // directions (Silling and Askari, 2005).
  const double meanCosine = dimension == 2 ? 2 / M_PI : 0.5;
  Eigen::ArrayXd crossing = Eigen::ArrayXd::Zero(sites.count());
  for (const Bond& bond : lattice.bonds) {
    for (const int site : {bond.first, bond.second}) {
      crossing[site] +=
          meanCosine * bond.stiffness * std::pow(bond.restLength, 3) / (4 * sites.volumes[site]);
    }
  }

  std::vector<Strength> strengths(sites.count());
  sites.ownership.forAll(sites.count(), [&](int site) {
    if (site < 0) {
      random.between(0, 1);  // So that a site's strength does not depend on the ranks.
      return;
    }
    const double mu = lattice.moduli[site].mu;
    const double lambda = lattice.moduli[site].lambda;
    const double modulus = dimension == 2 ? 4 * mu * (lambda + mu) / (lambda + 2 * mu)
                                          : mu * (3 * lambda + 2 * mu) / (lambda + mu);
    const bool softens = energies[site] > 0;
    const double strain = softens
                              ? std::sqrt(energies[site] / (softeningRange * crossing[site]))
                              : stresses[site] / modulus * random.between(1, 1 + strengthScatter);
    strengths[site] = {std::min(strain, Strength().strain), softens};
  });
  return strengths;
}

void reinforceGrips(const Network& network, const std::vector<int>& outside,
                    std::vector<Strength>& strengths) {
  std::set<int> gripped(outside.begin(), outside.end());
  for (const int site : outside) {
    network.forEachBond(site, [&](int /*bond*/, int other) { gripped.insert(other); });
  }
  for (const int site : gripped) {
    if (site < static_cast<int>(strengths.size()) && !strengths[site].softens) {
      strengths[site].strain *= gripConcentration;
    }
  }
}

BondDamage& Fracture::damageOf(int index) {
  const auto [entry, isNew] = damageOfBond_.try_emplace(index, damages_.size());
  return isNew ? damages_.emplace_back(BondDamage{index, network_.bonds[index]})
               : damages_[entry->second];
}

bool Fracture::merge(int index, double share, double spent, bool winsTie) {
  BondDamage& damage = damageOf(index);
  if (share > damage.share || (share == damage.share && !winsTie)) {
    return false;
  }
  totals_.energy -= std::exchange(energiesOfStep_[index], 0);
  totals_.broken += share == 0 && damage.share > 0 ? 1 : 0;
  damage.share = share;
  damage.spent = spent;
  apply(damage);
  return true;
}

void Fracture::inherit(int index, double share) {
  const Bond& bond = network_.bonds[index];
  BondDamage damage{index, bond, share};
  if (share > 0 && bond.first < static_cast<int>(strengths_.size())) {
    // As much of its energy as a steady pull takes to soften it so far.
    const double peak = bond.restLength * strengths_[bond.first].strain;
    const double left = softeningRange * share / (1 + (softeningRange - 1) * share);
    damage.spent = (1 - left) * softeningRange * bond.stiffness * peak * peak / 2;
  }
  damageOfBond_.emplace(index, damages_.size());
  totals_.broken += share == 0 ? 1 : 0;
  apply(damages_.emplace_back(damage));
}

struct Fracture::Ledger {
  Fracture& all;
  std::vector<int>& changed;

  BondDamage damageOn(int index) const {
    const auto known = all.damageOfBond_.find(index);
    return known != all.damageOfBond_.end() ? all.damages_[known->second]
                                            : BondDamage{index, all.network_.bonds[index]};
  }
  void record(const BondDamage& damage, double energy) {
    all.apply(all.damageOf(damage.index) = damage);
    all.add({energy, damage.share == 0 ? 1 : 0});
    all.energiesOfStep_[damage.index] += energy;
    changed.push_back(damage.index);
  }
};

void Fracture::check(int site, const BondProbe& probe, std::vector<int>& changed) {
  Ledger ledger{*this, changed};
  FractureRule<Ledger>{probe, ledger, site, strengths_[site]}.apply();
}

void Fracture::setDamage(std::vector<BondDamage> damages, std::vector<int>& changed) {
  for (const BondDamage& damage : std::exchange(damages_, std::move(damages))) {
    apply({damage.index, damage.whole});
    changed.push_back(damage.index);
  }
  damageOfBond_.clear();
  for (const BondDamage& damage : damages_) {
    damageOfBond_.emplace(damage.index, damageOfBond_.size());
    apply(damage);
    changed.push_back(damage.index);
  }
}

void Fracture::heal(std::vector<int>& changed) {
  setDamage({}, changed);
  totals_ = {};
}

}  // namespace pm::dem
