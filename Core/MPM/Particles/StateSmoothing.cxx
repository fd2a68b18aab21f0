#include "Core/MPM/Particles/StateSmoothing.h"

#include <Eigen/Cholesky>

#include "Core/MPM/Particles/PointState.h"
#include "Core/Materials/SoilLaw.h"
#include "Core/Math/BoxTree.h"
#include "Core/Platform/Threads.h"

namespace pm::mpm {
namespace {

// In cells. The grid's stress rings with a wavelength of two.
constexpr double fitRange = 3;

double bellAt(const Vector3& way) { return std::pow(std::max(1 - way.squaredNorm(), 0.0), 2); }

// The ringing starts at a body's surface, so what lies within a cell of it hardly counts.
double trustIn(const SeededBody& body, const BoxTree& tree, int own, double range, int dimension) {
  const double whole = dimension == 2 ? M_PI / 3 : 32 * M_PI / 105;
  double fill = 0;
  for (const int other : tree.within(body.positions[own], range)) {
    fill += std::pow(2 * body.radii[other] / range, dimension) / whole *
            bellAt((body.positions[other] - body.positions[own]) / range);
  }
  return body.volumes[own] * (1e-4 + std::pow(std::max(fill - 0.75, 0.0), 2));
}

Eigen::VectorXf fitAt(const SeededBody& body, const BoxTree& tree, int own, double range,
                      const double* trusts, const Eigen::Ref<const Eigen::MatrixXf>& states) {
  const std::vector<int> near = tree.within(body.positions[own], range);
  Eigen::Matrix4Xd terms(4, near.size());
  Eigen::VectorXd weights(near.size());
  for (Eigen::Index i = 0; i < terms.cols(); ++i) {
    const Vector3 way = (body.positions[near[i]] - body.positions[own]) / range;
    terms.col(i) << 1, way;
    weights[i] = trusts[near[i]] * bellAt(way);
  }
  Eigen::Matrix4d moments = (terms * weights.asDiagonal()).lazyProduct(terms.transpose());
  // Where the points lie in a plane, there is no slope across it.
  moments.diagonal().tail<3>().array() += 1e-6 * moments(0, 0);
  const Eigen::Vector4d fit = moments.llt().solve(Eigen::Vector4d::UnitX());
  Eigen::VectorXd state = Eigen::VectorXd::Zero(states.rows());
  for (Eigen::Index i = 0; i < terms.cols(); ++i) {
    state += weights[i] * fit.dot(terms.col(i)) * states.col(near[i]).cast<double>();
  }
  return state.cast<float>();
}

}  // namespace

void smoothSoil(const SeededPoints& seededPoints, Eigen::MatrixXf& states, int threads) {
  const double range = fitRange * seededPoints.space.cellSize;
  const GlobalIds& globalIds = seededPoints.globalIds;
  const Halo& halo = seededPoints.linkage.halo;
  for (auto row : states.rowwise()) {
    halo.refresh([&](int index) { return row[index]; },
                 [&](int index, float value) { row[index] = value; });
  }
  std::vector<double> trusts(globalIds.count());
  for (int body = 0; body < globalIds.bodyCount(); ++body) {
    if (!seededPoints.laws[body]->has(materials::IsSoil)) {
      continue;
    }
    const SeededBody& seeded = seededPoints.bodies[body];
    const int first = globalIds.firstIndex(body);
    const BoxTree tree(seeded.positions);
    parallelForEach(seeded.count(), threads, [&](int own) {
      trusts[first + own] = trustIn(seeded, tree, own, range, seededPoints.space.layout.dimension);
    });
    halo.refresh(trusts);
    // Only the elastic strain: a fit could make what has yielded less than nothing.
    constexpr int strain = materials::SoilLaw::Strain;
    const std::vector<std::string>& names = seededPoints.laws[body]->stateNames;
    const auto count =
        std::find(names.begin(), names.end(), sharingColumns[0].name) - names.begin() - strain;
    const Eigen::MatrixXf rough = states.block(strain, first, count, seeded.count());
    parallelForEach(seeded.count(), threads, [&](int own) {
      if (globalIds.owns(first + own)) {
        states.col(first + own).segment(strain, rough.rows()) =
            fitAt(seeded, tree, own, range, &trusts[first], rough);
      }
    });
  }
}

}  // namespace pm::mpm
