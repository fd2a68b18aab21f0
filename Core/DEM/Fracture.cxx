#include "Core/DEM/Fracture.h"

#include <Eigen/Eigenvalues>

namespace pm::dem {

std::vector<Strength> strengthsOf(const Body& body, const LatticeBody& lattice, int dimension) {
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
  for (int site = 0; site < sites.count(); ++site) {
    const double mu = lattice.moduli[site].mu;
    const double lambda = lattice.moduli[site].lambda;
    const double modulus = dimension == 2 ? 4 * mu * (lambda + mu) / (lambda + 2 * mu)
                                          : mu * (3 * lambda + 2 * mu) / (lambda + mu);
    const bool isStress = energies[site] == 0;
    const double strain =
        isStress ? stresses[site] / modulus : std::sqrt(energies[site] / crossing[site]);
    strengths[site] = {std::min(strain, Strength().strain), isStress};
  }
  return strengths;
}

double BondProbe::strainOf(const Bond& bond) const {
  return (positionOf_(bond.second) - positionOf_(bond.first)).norm() / bond.restLength - 1;
}

double BondProbe::extensionOf(const Bond& bond) const {
  return bond.stiffness > 0 ? bond.restLength * law_.at(strainOf(bond)).strain : 0;
}

double BondProbe::swellingOf(int site) const {
  double swelling = 0;
  network_.forEachBond(site, [&](int index, int /*other*/) {
    const Bond& bond = network_.bonds[index];
    swelling += bond.area != 0 ? bond.area * extensionOf(bond) : 0;
  });
  return swelling;
}

double BondProbe::largestPrincipalStrain(int site, int dimension) const {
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
    return 0;
  }
  const Matrix3 gradient = change / scale * (shape / scale).inverse();
  Eigen::SelfAdjointEigenSolver<Matrix3> solver;
  solver.computeDirect(gradient + gradient.transpose() + gradient.transpose() * gradient,
                       Eigen::EigenvaluesOnly);
  return std::sqrt(1 + solver.eigenvalues()[2]) - 1;
}

double BondProbe::energyOf(int site) const {
  double energy = network_.dilationStiffness(site) * std::pow(swellingOf(site), 2) / 2;
  network_.forEachBond(site, [&](int index, int /*other*/) {
    energy += network_.bonds[index].stiffness * std::pow(extensionOf(network_.bonds[index]), 2) / 4;
  });
  return energy;
}

double BondProbe::energyReleasedBy(const Bond& bond) const {
  const double extension = extensionOf(bond);
  const double share = bond.area * extension;
  double energy = bond.stiffness * extension * extension / 2;
  for (const int site : {bond.first, bond.second}) {
    energy += network_.dilationStiffness(site) * share * (swellingOf(site) - share / 2);
  }
  return energy;
}

void Fracture::sever(int index) {
  network_.bonds[index].stiffness = 0;
  network_.bonds[index].area = 0;
}

void Fracture::check(const std::vector<int>& sites, bool acrossBonds, const BondProbe& probe) {
  for (const int site : sites) {
    const Strength& strength = strengths_[site];
    const auto snap = [&](int index) {
      const Bond& bond = network_.bonds[index];
      // Under pressure a stretched bond may still be pushing; losing it would add energy.
      if (const double released = probe.energyReleasedBy(bond); released > 0) {
        energy_ += released;
        breaks_.push_back({index, bond});
        sever(index);
      }
    };
    bool isWhole = true;
    std::pair<double, int> longest(0, -1);
    network_.forEachBond(site, [&](int index, int /*other*/) {
      const Bond& bond = network_.bonds[index];
      const double strain = bond.stiffness > 0 ? probe.strainOf(bond) : 0;
      if (strain >= strength.strain) {
        snap(index);
      }
      isWhole = isWhole && bond.stiffness > 0;
      longest = std::max(longest, {strain, index});
    });
    if (acrossBonds && strength.isStress && isWhole && longest.first > 0 &&
        probe.largestPrincipalStrain(site, dimension_) >= strength.strain) {
      snap(longest.second);
    }
  }
}

void Fracture::transferState(Archive& archive, const std::function<void()>& whenWhole) {
  archive(energy_);
  if (!archive.isReading()) {
    archive(breaks_);
    return;
  }
  std::vector<Break> stored;
  archive(stored);
  // Of two lists from one run, one begins with the other.
  if (stored.size() != breaks_.size()) {
    for (const Break& broken : breaks_) {
      network_.bonds[broken.index] = broken.bond;
    }
    breaks_ = std::move(stored);
    whenWhole();
    for (const Break& broken : breaks_) {
      sever(broken.index);
    }
  }
}

}  // namespace pm::dem
