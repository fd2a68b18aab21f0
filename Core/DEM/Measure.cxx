#include "Core/DEM/Measure.h"

#include "Core/Numerics/Parallel.h"
#include "Core/Numerics/Stretch.h"

namespace pm::dem {

Measure::Measure(const Network& network, const Points& displacements, const Points& velocities,
                 int dimension, int threads)
    : network_(network),
      displacements_(displacements),
      dimension_(dimension),
      law_(network.law.curve()),
      strains_(1, network.bonds.size()),
      tensions_(1, network.bonds.size()),
      swellings_(network.siteEnd()) {
  const int bondCount = static_cast<int>(network.bonds.size());
  parallelForEach(bondCount, threads, [&](int index) {
    strains_(index) = network.strainOf(network.bonds[index], displacements);
  });
  parallelForEach(network.siteEnd(), threads,
                  [&](int particle) { swellings_[particle] = swellingOf(particle, law_); });
  parallelForEach(bondCount, threads, [&](int index) {
    const Bond& bond = network.bonds[index];
    tensions_(index) =
        elasticTension(index, law_,
                       network.dilationStiffness(bond.first) * swellings_[bond.first] +
                           network.dilationStiffness(bond.second) * swellings_[bond.second]);
    if (network.dampingRatio > 0) {
      tensions_(index) +=
          network.dashpot(bond) * (velocities[bond.second] - velocities[bond.first])
                                      .dot(way(bond.first, bond.second).normalized());
    }
  });
}

double Measure::swellingOf(int particle, const BondCurve& law) const {
  double swelling = 0;
  network_.forEachBond(particle, [&](int index, int /*other*/) {
    const Bond& bond = network_.bonds[index];
    swelling += bond.area * bond.restLength * law.at(strains_(index)).strain;
  });
  return swelling;
}

double Measure::elasticTension(int index, const BondCurve& law, double pressures) const {
  const Bond& bond = network_.bonds[index];
  const LawValue<double> value = law.at(strains_(index));
  return value.slope * (bond.stiffness * bond.restLength * value.strain + bond.area * pressures);
}

Vector3 Measure::restWay(int from, int to) const {
  return network_.particles.restPositions[to] - network_.particles.restPositions[from];
}

Vector3 Measure::way(int from, int to) const {
  return restWay(from, to) + (displacements_[to] - displacements_[from]);
}

Vector3 Measure::forceOn(int particle) const {
  Vector3 force = Vector3::Zero();
  network_.forEachBond(particle, [&](int bond, int other) {
    force += tensions_(bond) * way(particle, other).normalized();
  });
  return force;
}

double Measure::energyOf(int particle) const {
  const double swelling = swellings_[particle];
  double energy = network_.dilationStiffness(particle) * swelling * swelling / 2;
  network_.forEachBond(particle, [&](int index, int /*other*/) {
    const Bond& bond = network_.bonds[index];
    const double extension = bond.restLength * law_.at(strains_(index)).strain;
    energy += bond.stiffness * extension * extension / 4;
  });
  return energy;
}

template <int D>
void Measure::fitStrain(int particle, ParticleState& state) const {
  using Matrix = Eigen::Matrix<double, D, D>;
  Matrix shape = Matrix::Zero();
  Matrix change = Matrix::Zero();
  const auto include = [&](int centre) {
    network_.forEachBond(centre, [&](int bond, int other) {
      const Eigen::Matrix<double, 1, D> weighted =
          network_.bonds[bond].stiffness * restWay(centre, other).head<D>();
      shape += restWay(centre, other).head<D>() * weighted;
      change += (displacements_[other] - displacements_[centre]).head<D>() * weighted;
    });
  };
  if (const auto found = network_.standIns.find(particle); found != network_.standIns.end()) {
    std::for_each(found->second.begin(), found->second.end(), include);
  } else {
    include(particle);
  }
  const double scale = shape.trace();
  if (scale == 0) {
    return;
  }
  if (!((shape / scale).determinant() > 1e-9)) {
    // The bonds span too few directions, as in a chain: report the strain along them.
    network_.forEachBond(particle, [&](int index, int other) {
      const Bond& bond = network_.bonds[index];
      const Vector3 along = bond.restLength * way(particle, other).normalized();
      state.strain += bond.stiffness / scale * strains_(index) * along * along.transpose();
    });
    return;
  }
  const Matrix gradient = change / scale * (shape / scale).inverse();
  const auto stretch =
      stretchOf(deformed(scaledIdentity<double, D>(0),
                         makeMat<double, D>([&](int i, int j) { return gradient(i, j); })));
  const double thickness = thicknessStretch(network_.moduli[particle].thinning, stretch.dilation);
  state.strain = embed(stretch.strain, thickness - 1);
  state.volumeRatio = (1 + stretch.dilation) * thickness;
}

template <class Tension>
Matrix3 Measure::virialOf(int particle, const Tension& tensionOf) const {
  Matrix3 virial = Matrix3::Zero();
  network_.forEachBond(particle, [&](int bond, int other) {
    const Vector3 along = way(particle, other);
    virial += tensionOf(bond) / 2 * along * along.normalized().transpose();
  });
  return virial / network_.particles.volumes[particle];
}

bool Measure::followsHooke(int particle) const {
  return network_.moduli[particle].mu > 0 && !network_.isDamaged[particle];
}

ParticleState Measure::stateOf(int particle) const {
  ParticleState state;
  state.displacement = displacements_[particle];
  state.elasticEnergy = energyOf(particle);
  if (dimension_ == 2) {
    fitStrain<2>(particle, state);
  } else {
    fitStrain<3>(particle, state);
  }

  const Lame& moduli = network_.moduli[particle];
  if (followsHooke(particle)) {
    const double dilation = state.strain.diagonal().head(dimension_).sum();
    state.stress = (2 * moduli.mu * state.strain + moduli.lambda * dilation * Matrix3::Identity()) *
                   (Matrix3::Identity() + state.strain);
    if (dimension_ == 2) {
      state.stress(2, 2) = moduli.thicknessStress * dilation;
    }
    if (!network_.law.isLinear()) {
      // Hooke's law has given the stress of linear bonds; this is what the law adds to theirs.
      const double both = 2 * network_.dilationStiffness(particle);
      const double linear = swellingOf(particle, {});
      state.stress += virialOf(particle, [&](int bond) {
        return elasticTension(bond, law_, both * swellings_[particle]) -
               elasticTension(bond, {}, both * linear);
      });
    }
  } else {
    state.stress = virialOf(particle, [&](int bond) { return tensions_(bond); });
    // The few bonds that are left in a crack can fold flat.
    state.volumeRatio = moduli.mu > 0 ? 1 : state.volumeRatio;
  }
  state.stress /= state.volumeRatio;
  return state;
}

void Measure::describeBonds(Frame& frame, const std::vector<int>& indices) {
  frame.bonds.reserve(network_.bonds.size());
  const auto indexOf = [&](int id) { return indices.empty() ? id : indices[id]; };
  Eigen::Index shown = 0;
  for (Eigen::Index i = 0; i < strains_.size(); ++i) {
    const Bond& bond = network_.bonds[i];
    if (bond.stiffness > 0 && indexOf(bond.first) >= 0) {
      frame.bonds.push_back({indexOf(bond.first), indexOf(bond.second)});
      strains_(shown) = strains_(i);
      tensions_(shown++) = tensions_(i);
    }
  }
  strains_.conservativeResize(1, shown);
  tensions_.conservativeResize(1, shown);
  frame.bondArrays.push_back({"BondStrain", std::move(strains_)});
  frame.bondArrays.push_back({"BondForce", std::move(tensions_)});
}

}  // namespace pm::dem
