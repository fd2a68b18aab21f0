#include "Core/DEM/Lattice/Measure.h"

#include "Core/Math/Stretch.h"
#include "Core/Platform/HugePages.h"
#include "Core/Platform/Threads.h"

namespace pm::dem {

namespace {

// Above ν = ⅓ a cut cell sets off pressures that alternate from site to site, and bear no load.
bool hasPressureModes(const Lame& moduli) { return moduli.lambda > 2.01 * moduli.mu; }

}  // namespace

// Over a particle's bonds. The last two are weighted by stiffness.
template <int D>
struct Measure::Sums {
  Vec<double, D> force{};
  double energy = 0;
  Mat<double, D> virial{};
  Mat<double, D> shape{};
  Mat<double, D> change{};
};

Measure::Measure(const Network& network, const Points& displacements, const Points& velocities,
                 int dimension, int threads)
    : network_(network),
      displacements_(displacements),
      dimension_(dimension),
      threads_(threads),
      law_(network.law.curve()),
      strains_(largeMatrix(1, network.bonds.size())),
      tensions_(largeMatrix(1, network.bonds.size())),
      swellings_(network.siteEnd()) {
  const int bondCount = static_cast<int>(network.bonds.size());
  parallelForEach(bondCount, threads, [&](int index) {
    strains_(index) = network.strainOf(network.bonds[index], displacements);
  });
  std::vector<double> pressures(network.siteEnd());
  parallelForEach(network.siteEnd(), threads, [&](int particle) {
    if (const double stiffness = network.dilationStiffness(particle); stiffness != 0) {
      swellings_[particle] = swellingOf(particle, law_);
      pressures[particle] = stiffness * swellings_[particle];
    }
  });
  parallelForEach(bondCount, threads, [&](int index) {
    const Bond& bond = network.bonds[index];
    tensions_(index) = elasticTension(index, law_, pressures[bond.first] + pressures[bond.second]);
    if (network.dampingRatio > 0) {
      tensions_(index) +=
          network.dashpot(bond) * (velocities[bond.second] - velocities[bond.first])
                                      .dot(way(bond.first, bond.second).normalized());
    }
  });
  if (std::any_of(network.moduli.begin(), network.moduli.end(), hasPressureModes)) {
    smoothSwellings();
  }
  if (!network.cells.empty() && bondCount > 0 &&
      (1 + strains_.minCoeff()) * squeezedBondRatio < 1) {
    findBarriers();
  }
}

// Twice to the cells and back, which leaves nothing of a pressure that alternates between sites.
void Measure::smoothSwellings() {
  const std::vector<double>& volumes = network_.particles.volumes;
  const int corners = dimension_ == 2 ? 3 : 8;
  smoothed_.resize(swellings_.size());
  for (int site = 0; site < network_.siteEnd(); ++site) {
    smoothed_[site] = network_.law.isLinear() ? swellings_[site] : swellingOf(site, {});
  }
  for (int round = 0; round < 2; ++round) {
    std::vector<Eigen::Vector2d> sums(smoothed_.size(), Eigen::Vector2d::Zero());
    for (const LatticeCell& cell : network_.cells) {
      double dilation = 0;
      for (int i = 0; i < corners; ++i) {
        dilation += smoothed_[cell.corners[i]] / volumes[cell.corners[i]] / corners;
      }
      for (int i = 0; i < corners; ++i) {
        sums[cell.corners[i]] += cell.modulus * Eigen::Vector2d(dilation, 1);
      }
    }
    for (int site = 0; site < network_.siteEnd(); ++site) {
      if (sums[site][1] > 0 && hasPressureModes(network_.moduli[site])) {
        smoothed_[site] = volumes[site] * sums[site][0] / sums[site][1];
      }
    }
  }
}

void Measure::findBarriers() {
  barriers_.assign(network_.siteEnd(), Eigen::Vector2d::Zero());
  const auto wayNow = [&](int from, int to) {
    return makeVec<double, 3>([now = way(from, to)](int a) { return now[a]; });
  };
  for (const LatticeCell& cell : network_.cells) {
    for (int number = 0; number < simplicesInCell(dimension_); ++number) {
      const Simplex simplex(
          cell, number, dimension_,
          [&](int from, int to) { return network_.graph().restWay(from, to); }, wayNow);
      for (int i = 0; i <= dimension_ && simplex.shortfall() > 0; ++i) {
        barriers_[simplex.sites[i]] +=
            Eigen::Vector2d(simplex.energy(), simplex.volumeRatio * simplex.pressure()) /
            (dimension_ + 1);
      }
    }
  }
}

// That which the site's pressure follows, for linear bonds.
double Measure::dilationOf(int particle) const {
  double swelling = 0;
  double volume = 0;
  const auto include = [&](int site) {
    swelling += !smoothed_.empty()        ? smoothed_[site]
                : network_.law.isLinear() ? swellings_[site]
                                          : swellingOf(site, {});
    volume += network_.particles.volumes[site];
  };
  if (const auto found = network_.standIns.find(particle); found != network_.standIns.end()) {
    std::for_each(found->second.begin(), found->second.end(), include);
  } else {
    include(particle);
  }
  return swelling / volume;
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

Vector3 Measure::way(int from, int to) const {
  const Points& rest = network_.particles.restPositions;
  return rest[to] - rest[from] + (displacements_[to] - displacements_[from]);
}

template <int D>
Measure::Sums<D> Measure::sumsOf(int particle) const {
  const Points& places = network_.particles.restPositions;
  Sums<D> sums;
  sums.energy = network_.dilationStiffness(particle) * std::pow(swellings_[particle], 2) / 2;
  network_.forEachBond(particle, [&](int index, int other) {
    __builtin_prefetch(strains_.data() + index + 64);
    __builtin_prefetch(tensions_.data() + index + 64);
    const auto across = [&](const Points& points) {
      __builtin_prefetch(&points[other] + 16);
      return makeVec<double, D>([&](int a) { return points[other][a] - points[particle][a]; });
    };
    const Bond& bond = network_.bonds[index];
    const Vec<double, D> rest = across(places);
    const Vec<double, D> change = across(displacements_);
    const double length = bond.restLength * (1 + strains_(index));
    const double pull = length > 0 ? tensions_(index) / length : 0;
    const double extension = bond.restLength * law_.at(strains_(index)).strain;
    sums.energy += bond.stiffness * extension * extension / 4;
    for (int a = 0; a < D; ++a) {
      const double force = pull * (rest[a] + change[a]);
      sums.force[a] += force;
      for (int b = 0; b < D; ++b) {
        sums.change(a, b) += change[a] * (bond.stiffness * rest[b]);
      }
      for (int b = a; b < D; ++b) {
        sums.virial(a, b) += force * (rest[b] + change[b]);
        sums.shape(a, b) += rest[a] * (bond.stiffness * rest[b]);
      }
    }
  });
  sums.virial = makeSymmetric<double, D>([&](int a, int b) { return sums.virial(a, b) / 2; });
  sums.shape = makeSymmetric<double, D>([&](int a, int b) { return sums.shape(a, b); });
  return sums;
}

Vector3 Measure::forceOn(int particle) const { return Vector3(sumsOf<3>(particle).force.at); }

template <int D>
void Measure::fitStrain(int particle, const Sums<D>& sums, ParticleState& state) const {
  using Matrix = Eigen::Matrix<double, D, D, Eigen::RowMajor>;
  Matrix shape = Matrix::Zero();
  Matrix change = Matrix::Zero();
  const auto include = [&](const Sums<D>& some) {
    shape += Matrix::Map(some.shape.at[0]);
    change += Matrix::Map(some.change.at[0]);
  };
  if (const auto found = network_.standIns.find(particle); found != network_.standIns.end()) {
    for (const int other : found->second) {
      include(sumsOf<D>(other));
    }
  } else {
    include(sums);
  }
  const double scale = shape.trace();
  if (scale == 0) {
    return;
  }
  shape *= 1 / scale;
  if (!(shape.determinant() > 1e-9)) {
    // The bonds span too few directions, as in a chain: report the strain along them.
    network_.forEachBond(particle, [&](int index, int other) {
      const Bond& bond = network_.bonds[index];
      const Vector3 along = bond.restLength * way(particle, other).normalized();
      state.strain += bond.stiffness / scale * strains_(index) * along * along.transpose();
    });
    return;
  }
  const Matrix gradient = 1 / scale * change * shape.inverse();
  Matrix3 whole = Matrix3::Zero();
  whole.topLeftCorner<D, D>() = gradient;
  setStrain<D>(particle, whole, state);
}

template <int D>
void Measure::setStrain(int particle, const Matrix3& gradient, ParticleState& state) const {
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
  return network_.moduli[particle].mu > 0 && network_.isDamaged[particle] == 0 &&
         network_.wholeShareOf(particle) == 1;
}

template <int D>
void Measure::applyHooke(int particle, bool takesOwnDilation, ParticleState& state) const {
  const Lame& moduli = network_.moduli[particle];
  // As ν nears ½ only the lattice's own dilation is held small, and not the trace of the fit.
  const double trace = state.strain.diagonal().head<D>().sum();
  const bool isNodal =
      takesOwnDilation && network_.pressureIsNodal && network_.dilationStiffness(particle) != 0;
  const double dilation = isNodal ? dilationOf(particle) : trace;
  const double tension = moduli.mu * trace + (moduli.lambda - moduli.mu) * dilation;
  state.stress = (2 * moduli.mu * state.strain + tension * Matrix3::Identity()) *
                 (Matrix3::Identity() + state.strain);
  if (D == 2) {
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
  if (isSqueezed()) {
    state.stress.diagonal().head<D>().array() -=
        barriers_[particle][1] / network_.particles.volumes[particle];
  }
  state.stress *= 1 / state.volumeRatio;
}

void Measure::strainBy(int particle, const Matrix3& gradient, bool takesOwnDilation,
                       ParticleState& state) const {
  if (dimension_ == 2) {
    setStrain<2>(particle, gradient, state);
    applyHooke<2>(particle, takesOwnDilation, state);
  } else {
    setStrain<3>(particle, gradient, state);
    applyHooke<3>(particle, takesOwnDilation, state);
  }
}

ParticleState Measure::stateOf(int particle, Vector3* force) const {
  return dimension_ == 2 ? stateIn<2>(particle, force) : stateIn<3>(particle, force);
}

template <int D>
ParticleState Measure::stateIn(int particle, Vector3* force) const {
  const Sums<D> sums = sumsOf<D>(particle);
  if (force != nullptr) {
    *force = {sums.force[0], sums.force[1], D == 3 ? sums.force[D - 1] : 0};
  }
  ParticleState state;
  state.displacement = displacements_[particle];
  state.elasticEnergy = sums.energy;
  fitStrain(particle, sums, state);

  if (followsHooke(particle)) {
    applyHooke<D>(particle, true, state);
  } else {
    state.stress = embed(sums.virial, 0) / network_.particles.volumes[particle];
    // The few bonds that are left in a crack can fold flat.
    state.volumeRatio = network_.moduli[particle].mu > 0 ? 1 : state.volumeRatio;
    state.stress *= 1 / state.volumeRatio;
  }
  state.elasticEnergy += isSqueezed() ? barriers_[particle][0] : 0;
  return state;
}

void Measure::describeBonds(Frame& frame, const std::vector<int>& indices,
                            std::vector<Array> more) {
  const auto indexOf = [&](int id) { return indices.empty() ? id : indices[id]; };
  frame.bonds = largeVector<std::array<int, 2>>(network_.bonds.size(), threads_);
  parallelForEach(static_cast<int>(frame.bonds.size()), threads_, [&](int i) {
    const Bond& bond = network_.bonds[i];
    frame.bonds[i] = {bond.stiffness > 0 ? indexOf(bond.first) : -1, indexOf(bond.second)};
  });
  std::vector<Array>& arrays = frame.bondArrays;
  arrays.push_back({"BondStrain", std::move(strains_)});
  arrays.push_back({"BondForce", std::move(tensions_)});
  std::move(more.begin(), more.end(), std::back_inserter(arrays));

  const auto isShown = [&](const std::array<int, 2>& ends) {
    return ends[0] >= 0 && ends[0] < frame.positions.cols();
  };
  Eigen::Index shown =
      std::find_if_not(frame.bonds.begin(), frame.bonds.end(), isShown) - frame.bonds.begin();
  for (Eigen::Index i = shown; i < static_cast<Eigen::Index>(frame.bonds.size()); ++i) {
    if (isShown(frame.bonds[i])) {
      for (Array& array : arrays) {
        array.values(shown) = array.values(i);
      }
      frame.bonds[shown++] = frame.bonds[i];
    }
  }
  frame.bonds.resize(shown);
  for (Array& array : arrays) {
    array.values.conservativeResize(1, shown);
  }
}

}  // namespace pm::dem
