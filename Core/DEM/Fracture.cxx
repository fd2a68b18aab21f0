#include "Core/DEM/Fracture.h"

#include <Eigen/Eigenvalues>
#include <set>

namespace pm::dem {
namespace {

// The extension at which a softening bond parts, over that at its peak force. Bonds that snap trap
// a crack between the sites, so that it takes about three times their energy to move it.
// Softening spreads the tip over a few spacings.
constexpr double softeningRange = 6;

// The typed strength is that of the weakest sites. Were all alike, an even stress would break them
// all in one step, and no crack would form.
constexpr double strengthScatter = 0.05;

// A gripped site half a spacing outside the surface strains its bonds by half as much again.
constexpr double gripConcentration = 1.5;

// A site's stretched bonds within 50° of one that snaps go with it.
constexpr double cosineOfSnap = 0.64;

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

LawValue<double> BondProbe::valueOf(const Bond& bond) const {
  const double length = (positionOf_(bond.second) - positionOf_(bond.first)).norm();
  return law_.at(bond.stiffness > 0 ? length / bond.restLength - 1 : 0);
}

double BondProbe::growthOf(const Bond& bond) const {
  return (positionOf_(bond.second) - positionOf_(bond.first)).norm() -
         (lastPositionOf_(bond.second) - lastPositionOf_(bond.first)).norm();
}

double BondProbe::swellingOf(int site) const {
  double swelling = 0;
  network_.forEachBond(site, [&](int index, int /*other*/) {
    const Bond& bond = network_.bonds[index];
    swelling += bond.area != 0 ? bond.area * bond.restLength * valueOf(bond).strain : 0;
  });
  return swelling;
}

std::optional<double> BondProbe::largestPrincipalStrain(int site, int dimension) const {
  const Points& rest = network_.particles.restPositions;
  const Vector3 centre = positionOf_(site);
  Matrix3 shape = Matrix3::Zero();
  Matrix3 change = Matrix3::Zero();
  network_.forEachBond(site, [&](int index, int other) {
    const Vector3 way = rest[other] - rest[site];
    const Eigen::RowVector3d weighted = network_.bonds[index].stiffness * way;
    shape += way * weighted;
    change += (positionOf_(other) - centre - way) * weighted;
  });
  const double scale = shape.trace();
  shape(2, 2) += (3 - dimension) * scale;
  if (!((shape / scale).determinant() > 1e-6)) {
    return std::nullopt;
  }
  const Matrix3 gradient = change / scale * (shape / scale).inverse();
  Eigen::SelfAdjointEigenSolver<Matrix3> solver;
  solver.computeDirect(gradient + gradient.transpose() + gradient.transpose() * gradient,
                       Eigen::EigenvaluesOnly);
  return std::sqrt(1 + solver.eigenvalues()[2]) - 1;
}

double BondProbe::energyOf(int site) const {
  double energy = pressureOf(site) * swellingOf(site) / 2;
  network_.forEachBond(site, [&](int index, int /*other*/) {
    const Bond& bond = network_.bonds[index];
    energy += bond.stiffness * std::pow(bond.restLength * valueOf(bond).strain, 2) / 4;
  });
  return energy;
}

void Fracture::apply(const Wound& wound) {
  Bond& bond = network_.bonds[wound.index];
  bond.stiffness = wound.share * wound.whole.stiffness;
  bond.area = wound.share * wound.whole.area;
  network_.isDamaged[bond.first] = network_.isDamaged[bond.second] = wound.share < 1;
}

Fracture::Wound& Fracture::woundOf(int index) {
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

bool Fracture::weaken(int index, double kept, const BondProbe& probe) {
  const Bond& bond = network_.bonds[index];
  const double extension = bond.restLength * probe.valueOf(bond).strain;
  const double swelling = (1 - kept) * bond.area * extension;
  double released = (1 - kept) * bond.stiffness * extension * extension / 2;
  for (const int site : {bond.first, bond.second}) {
    released +=
        swelling * (probe.pressureOf(site) - network_.dilationStiffness(site) * swelling / 2);
  }
  // Under pressure a stretched bond may still be pushing; losing it would add energy.
  if (!(released > 0 && extension > 0)) {
    return false;
  }
  Wound& wound = woundOf(index);
  wound.share *= kept;
  wound.spent += released;
  // To the integrator the force fell away during the last step, and not at its end.
  const double energy = released * (1 - probe.growthOf(bond) / extension);
  totals_.energy += energy;
  energiesOfStep_[index] += energy;
  totals_.broken += wound.share == 0 ? 1 : 0;
  apply(wound);
  return true;
}

// The force that a bond can carry falls in proportion to the energy that it has taken.
bool Fracture::soften(int index, const Strength& strength, const BondProbe& probe) {
  const Bond& bond = network_.bonds[index];
  const LawValue<double> value = probe.valueOf(bond);
  const double extension = bond.restLength * value.strain;
  if (!(extension > 0)) {
    return false;
  }
  const auto known = woundOfBond_.find(index);
  const Wound wound = known != woundOfBond_.end() ? wounds_[known->second] : Wound{index, bond};
  const double peak = wound.whole.stiffness * bond.restLength * strength.strain;
  const double budget = softeningRange * peak * bond.restLength * strength.strain / 2;
  const double fromPressure =
      bond.area * (probe.pressureOf(bond.first) + probe.pressureOf(bond.second));
  // Over the peak and the budget: its force, the energy that it holds, and what it may yet take.
  const double force = value.slope * (bond.stiffness * extension + fromPressure) / peak;
  const double held = extension * (bond.stiffness * extension / 2 + fromPressure) / budget;
  const double left = 1 - wound.spent / budget;
  return force > left && weaken(index, held < left ? (left - held) / (force - held) : 0, probe);
}

// In a cubic lattice the diagonals would carry on the load of a bond that snapped alone.
void Fracture::snap(int site, int index, const BondProbe& probe, std::vector<int>& changed) {
  if (!weaken(index, 0, probe)) {
    return;
  }
  changed.push_back(index);
  const Points& rest = network_.particles.restPositions;
  const auto wayTo = [&](int other) { return Vector3((rest[other] - rest[site]).normalized()); };
  const Vector3 across = wayTo(network_.bonds[index].first + network_.bonds[index].second - site);
  network_.forEachBond(site, [&](int beside, int other) {
    if (wayTo(other).dot(across) > cosineOfSnap && weaken(beside, 0, probe)) {
      changed.push_back(beside);
    }
  });
}

void Fracture::check(int site, const BondProbe& probe, std::vector<int>& changed) {
  const Strength& strength = strengths_[site];
  if (strength.softens) {
    network_.forEachBond(site, [&](int index, int /*other*/) {
      if (soften(index, strength, probe)) {
        changed.push_back(index);
      }
    });
    return;
  }
  // One bond at a ragged surface tells less of the stress than a fit to them all.
  const std::optional<double> principal = network_.isDamaged[site] || !network_.law.isLinear()
                                              ? std::nullopt
                                              : probe.largestPrincipalStrain(site, dimension_);
  std::pair<double, int> longest(0, -1);
  network_.forEachBond(site, [&](int index, int /*other*/) {
    const LawValue<double> value = probe.valueOf(network_.bonds[index]);
    const double strain = value.slope * value.strain;
    longest = std::max(longest, {strain, index});
    if (!principal && strain >= strength.strain) {
      snap(site, index, probe, changed);
    }
  });
  if (principal >= strength.strain && longest.first > 0) {
    snap(site, longest.second, probe, changed);
  }
}

void Fracture::heal(std::vector<int>& changed) {
  for (const Wound& wound : std::exchange(wounds_, {})) {
    apply({wound.index, wound.whole});
    changed.push_back(wound.index);
  }
  woundOfBond_.clear();
  totals_ = {};
}

std::vector<Fracture::Wound> Fracture::addEnergyFrom(Archive& archive) {
  totals_.energy += archive.read<Totals>().energy;
  return archive.read<std::vector<Wound>>();
}

void Fracture::transferState(Archive& archive, std::vector<int>& changed) {
  if (archive.isReading()) {
    heal(changed);
  }
  archive(totals_);
  archive(wounds_);
  if (!archive.isReading()) {
    return;
  }
  for (const Wound& wound : wounds_) {
    woundOfBond_.emplace(wound.index, woundOfBond_.size());
    apply(wound);
    changed.push_back(wound.index);
  }
}

}  // namespace pm::dem
