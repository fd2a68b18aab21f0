#include "Core/DEM/Lattice/SurfaceStress.h"

#include <Eigen/Cholesky>

#include "Core/DEM/Lattice/StandIns.h"
#include "Core/Platform/Threads.h"
#include "Core/Stepping/SurfaceConditions.h"

namespace pm::dem {
namespace {

// A cubic in 2D and a quadratic in 3D, each over the least reach that determines it, in spacings.
using Terms = Eigen::Matrix<double, 10, 1>;

Terms termsAt(const Vector3& way, int dimension) {
  const double x = way.x();
  const double y = way.y();
  const double z = way.z();
  return dimension == 2
             ? Terms(1, x, y, x * x, x * y, y * y, x * x * x, x * x * y, x * y * y, y * y * y)
             : Terms(1, x, y, z, x * x, y * y, z * z, x * y, y * z, x * z);
}

double reachOfFit(int dimension) { return dimension == 2 ? 2.8 : 1.9; }
int ringsOfFit(int dimension) { return dimension == 2 ? 3 : 2; }

}  // namespace

std::vector<SurfaceSample> surfaceSamplesOf(const Model& model, const std::vector<Seed>& seeds,
                                            const std::vector<Seam>& seams,
                                            const std::vector<SeededBody>& bodies,
                                            const Scene& scene, int threads) {
  // Stress is unbounded where a clamp ends, and no polynomial follows that.
  const std::vector<Hold>& holds = scene.constraints.holds;
  std::vector<int> nearClamp;
  for (std::size_t i = model.dimension - 1; i < holds.size(); ++i) {
    if (holds[i + 1 - model.dimension].particle == holds[i].particle) {
      nearClamp.push_back(holds[i].particle);
    }
  }
  nearClamp = withNeighbours(scene.network, nearClamp);

  const SurfaceConditions conditions(model, seeds, seams, scene.finestSpacing);
  std::vector<SurfaceSample> samples;
  for (int body = 0, firstId = 0; body < static_cast<int>(bodies.size());
       firstId += bodies[body++].count()) {
    const SeededBody& sites = bodies[body];
    std::vector<SurfaceSample> own;
    for (int site = 0; site < static_cast<int>(sites.insidePlaces.size()); ++site) {
      if ((sites.insidePlaces[site] != sites.positions[site] ||
           scene.network.standIns.count(firstId + site) != 0) &&
          !std::binary_search(nearClamp.begin(), nearClamp.end(), firstId + site)) {
        own.push_back({site});
      }
    }
    parallelForEach(static_cast<int>(own.size()), threads, [&](int i) {
      const int site = own[i].particle;
      own[i] = nearestMaterialPoint(*seeds[body].solid, sites.insidePlaces[site],
                                    sites.positions[site], sites.spacing);
      own[i].particle = firstId + site;
      conditions.applyTo(body, own[i]);
    });
    samples.insert(samples.end(), own.begin(), own.end());
  }
  return samples;
}

void recoverAt(const SurfaceSample& sample, const Scene& scene, const Measure& measure,
               const Points& displacements, const std::vector<double>& loadFactors, int dimension,
               ParticleState& state) {
  const int site = sample.particle;
  const Network& network = scene.network;
  const double spacing = scene.partOf(site).spacing;
  const std::vector<int>& misplaced = scene.misplacedSites;
  const auto isMisplaced = [&](int other) {
    return std::binary_search(misplaced.begin(), misplaced.end(), other);
  };
  // Along bonds, and so never across a gap.
  std::vector<int> around = withNeighbours(network, {site});
  // Beside a support some sites drop out, and the fit must reach further.
  const int more = std::any_of(around.begin(), around.end(), isMisplaced) ? 1 : 0;
  const double reach = reachOfFit(dimension) + more;
  for (int ring = 1; ring < ringsOfFit(dimension) + more; ++ring) {
    around = withNeighbours(network, around);
  }
  Eigen::Matrix<double, 10, 10> moments = decltype(moments)::Zero();
  Eigen::Matrix<double, 10, 3> sums = decltype(sums)::Zero();
  for (const int other : around) {
    const Vector3 way = (network.particles.restPositions[other] - sample.point) / spacing;
    if (const double nearness = 1 - way.squaredNorm() / (reach * reach);
        nearness > 0 && !isMisplaced(other)) {
      const Terms terms = termsAt(way, dimension);
      const Terms weighted = nearness * nearness * network.particles.volumes[other] * terms;
      moments.noalias() += weighted.lazyProduct(terms.transpose());
      sums.noalias() +=
          weighted.lazyProduct((displacements[other] - displacements[site]).transpose());
    }
  }
  // Across a thin wall there are too few sites for the higher terms, which then drop out.
  moments.diagonal().tail(9 - dimension).array() += 1e-4 * moments(0, 0);
  if (more > 0 && dimension == 2) {
    // A cubic would run wild over that distance.
    moments.diagonal().tail(4).array() += 1e3 * moments(0, 0);
  }
  const Eigen::LLT<decltype(moments)> factors(moments);
  if (factors.info() != Eigen::Success ||
      !(factors.matrixLLT().diagonal().head(dimension + 1).minCoeff() >
        0.03 * std::sqrt(moments(0, 0)))) {
    return;
  }
  Matrix3 gradient = Matrix3::Zero();
  for (int axis = 0; axis < dimension; ++axis) {
    const Terms coefficients = factors.solve(Terms(sums.col(axis)));
    gradient.row(axis).head(dimension) = coefficients.segment(1, dimension) / spacing;
  }
  measure.strainBy(site, gradient, sample.normal.isZero(0), state);
  matchTractions(sample, loadFactors, Matrix3::Identity() + gradient, network.moduli[site],
                 dimension, state);
}

}  // namespace pm::dem
