#include "Core/DEM/Lattice/Network.h"

#include <Eigen/Eigenvalues>
#include <algorithm>
#include <cmath>
#include <numeric>

#include <climits>
#include "Core/Platform/HugePages.h"
#include "Core/Platform/Threads.h"

namespace pm::dem {
namespace {

double largestEigenvalue(const Mat<double, 3>& upper) {
  const Matrix3 matrix = Matrix3::Map(upper.at[0]).selfadjointView<Eigen::Lower>();
  const double scale = matrix.trace();
  Eigen::SelfAdjointEigenSolver<Matrix3> solver;
  return scale == 0
             ? 0
             : scale *
                   solver.computeDirect(matrix / scale, Eigen::EigenvaluesOnly).eigenvalues()[2];
}

// Of a particle's Σ area·extension: by its own place, and the summed sizes by its neighbours'.
struct Gradient {
  Vector3 own = Vector3::Zero();
  double others = 0;
};

Gradient gradientOf(const Network& network, int particle) {
  const Points& places = network.particles.restPositions;
  Gradient gradient;
  network.forEachBond(particle, [&](int index, int other) {
    if (const Bond& bond = network.bonds[index]; bond.area != 0) {
      gradient.own += bond.area / bond.restLength * (places[other] - places[particle]);
      gradient.others += bond.area;
    }
  });
  return gradient;
}

}  // namespace

void Network::append(const LatticeBody& body, std::vector<Bond> ownBonds, int bodyIndex) {
  const int firstId = particles.count();
  particles.append(body.particles, bodyIndex);
  moduli.resize(firstId);
  moduli.insert(moduli.end(), body.moduli.begin(), body.moduli.end());
  moduli.resize(particles.count());
  cells.reserve(cells.size() + (cells.empty() ? body.cells.size() : 0));
  for (LatticeCell cell : body.cells) {
    for (int& corner : cell.corners) {
      corner += firstId;
    }
    cells.push_back(cell);
  }
  if (firstId == 0) {
    bonds = std::move(ownBonds);
    return;
  }
  for (auto bond = bonds.insert(bonds.end(), ownBonds.begin(), ownBonds.end()); bond != bonds.end();
       ++bond) {
    bond->first += firstId;
    bond->second += firstId;
  }
}

void Network::link() {
  isDamaged.resize(moduli.size());
  firstIncident.assign(particles.count() + 1, 0);
  for (const Bond& bond : bonds) {
    ++firstIncident[bond.first + 1];
    ++firstIncident[bond.second + 1];
  }
  std::partial_sum(firstIncident.begin(), firstIncident.end(), firstIncident.begin());
  incident = largeVector<int>(2 * bonds.size());
  std::vector<int> next = firstIncident;
  for (int i = 0; i < static_cast<int>(bonds.size()); ++i) {
    incident[next[bonds[i].first]++] = i;
    incident[next[bonds[i].second]++] = i;
  }
}

void Network::linkCarriers(const Ranks& ranks) {
  firstCarriers.assign(ranks.any(!carriers.empty()) ? siteEnd() + 1 : 0, 0);
  for (const Carrier& carrier : carriers) {
    ++firstCarriers[carrier.site + 1];
  }
  std::partial_sum(firstCarriers.begin(), firstCarriers.end(), firstCarriers.begin());
}

Network::StableStep Network::stableStep(const GlobalIds& globalIds, int threads) const {
  const int count = siteEnd();

  // (Σ gⱼ·uⱼ)² ≤ Σ|gⱼ| · Σ (gⱼ·uⱼ)²/|gⱼ| parts a particle's dilation energy among its neighbours.
  std::vector<double> spread(count);
  parallelForEach(count, threads, [&](int i) {
    if (dilationStiffness(i) > 0) {
      const Gradient gradient = gradientOf(*this, i);
      spread[i] = dilationStiffness(i) * (gradient.others + gradient.own.norm());
    }
  });

  std::vector<double> steps(count);
  parallelForEach(count, threads, [&](int i) {
    const Vector3 own = spread[i] > 0 ? gradientOf(*this, i).own : Vector3::Zero();
    const Vector3 unit = own.normalized();
    auto stiffness = makeMat<double, 3>([&](int a, int b) { return spread[i] * own[a] * unit[b]; });
    Mat<double, 3> damping{};
    forEachBond(i, [&](int index, int j) {
      const Bond& bond = bonds[index];
      const Vec<double, 3> way = graph().restWay(i, j);
      const double scale = 1 / (bond.restLength * bond.restLength);
      const double spring = scale * (2 * bond.stiffness + spread[j] * bond.area);
      const double damper = scale * 2 * dashpot(bond);
      for (int a = 0; a < 3; ++a) {
        for (int b = a; b < 3; ++b) {
          stiffness(a, b) += spring * way[a] * way[b];
          damping(a, b) += damper * way[a] * way[b];
        }
      }
    });
    const double decay = largestEigenvalue(damping) / (2 * particles.masses[i]);
    const double squaredFrequency = largestEigenvalue(stiffness) / particles.masses[i];
    steps[i] =
        globalIds.owns(i) ? 2 / (std::sqrt(squaredFrequency + decay * decay) + decay) : HUGE_VAL;
  });
  const auto least = std::min_element(steps.begin(), steps.end());
  const auto [step, body] = globalIds.ranks().leastWith(
      count > 0 ? *least : HUGE_VAL, count > 0 ? particles.bodies[least - steps.begin()] : INT_MAX);
  return {step, static_cast<int>(body), {steps.begin(), steps.end()}};
}

}  // namespace pm::dem
