#include "Core/DEM/Fracture.h"

#include <set>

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
  sites.roll.forAll(sites.count(), [&](int site) {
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

Wound& Fracture::woundOf(int index) {
  const auto [entry, isNew] = woundOfBond_.try_emplace(index, wounds_.size());
  return isNew ? wounds_.emplace_back(Wound{index, network_.bonds[index]}) : wounds_[entry->second];
}

bool Fracture::merge(int index, double share, double spent, bool winsTie) {
  Wound& wound = woundOf(index);
  if (share > wound.share || (share == wound.share && !winsTie)) {
    return false;
  }
  totals_.energy -= std::exchange(energiesOfStep_[index], 0);
  totals_.broken += share == 0 && wound.share > 0 ? 1 : 0;
  wound.share = share;
  wound.spent = spent;
  apply(wound);
  return true;
}

void Fracture::inherit(int index, double share) {
  const Bond& bond = network_.bonds[index];
  Wound wound{index, bond, share};
  if (share > 0 && bond.first < static_cast<int>(strengths_.size())) {
    // As much of its energy as a steady pull takes to soften it so far.
    const double peak = bond.restLength * strengths_[bond.first].strain;
    const double left = softeningRange * share / (1 + (softeningRange - 1) * share);
    wound.spent = (1 - left) * softeningRange * bond.stiffness * peak * peak / 2;
  }
  woundOfBond_.emplace(index, wounds_.size());
  totals_.broken += share == 0 ? 1 : 0;
  apply(wounds_.emplace_back(wound));
}

struct Fracture::Ledger {
  Fracture& all;
  std::vector<int>& changed;

  Wound woundOn(int index) const {
    const auto known = all.woundOfBond_.find(index);
    return known != all.woundOfBond_.end() ? all.wounds_[known->second]
                                           : Wound{index, all.network_.bonds[index]};
  }
  void record(const Wound& wound, double energy) {
    all.apply(all.woundOf(wound.index) = wound);
    all.add({energy, wound.share == 0 ? 1 : 0});
    all.energiesOfStep_[wound.index] += energy;
    changed.push_back(wound.index);
  }
};

void Fracture::check(int site, const BondProbe& probe, std::vector<int>& changed) {
  Ledger ledger{*this, changed};
  FractureRule<Ledger>{probe, ledger, site, strengths_[site]}.apply();
}

void Fracture::setWounds(std::vector<Wound> wounds, std::vector<int>& changed) {
  for (const Wound& wound : std::exchange(wounds_, std::move(wounds))) {
    apply({wound.index, wound.whole});
    changed.push_back(wound.index);
  }
  woundOfBond_.clear();
  for (const Wound& wound : wounds_) {
    woundOfBond_.emplace(wound.index, woundOfBond_.size());
    apply(wound);
    changed.push_back(wound.index);
  }
}

void Fracture::heal(std::vector<int>& changed) {
  setWounds({}, changed);
  totals_ = {};
}

std::vector<Wound> Fracture::addEnergyFrom(Archive& archive) {
  totals_.energy += archive.read<CrackTotals>().energy;
  return archive.read<std::vector<Wound>>();
}

void Fracture::transferState(Archive& archive, std::vector<int>& changed) {
  archive(totals_);
  if (archive.isReading()) {
    auto wounds = archive.read<std::vector<Wound>>();
    for (const Wound& wound : wounds) {
      archive.require(static_cast<std::size_t>(wound.index) < network_.bonds.size());
    }
    setWounds(std::move(wounds), changed);
  } else {
    archive(wounds_);
  }
}

}  // namespace pm::dem
