#include "Core/Analysis/CoarseGraining.h"

#include <Eigen/Cholesky>

#include "Core/Platform/Threads.h"

namespace pm::bulk {
namespace {

// The sums for a fit of velocity to (1, way), by mass and kernel.
struct VelocityFit {
  Eigen::Matrix4d normal = Eigen::Matrix4d::Zero();
  Eigen::Matrix4d twiceWeighted = Eigen::Matrix4d::Zero();
  Eigen::Matrix<double, 4, 3> momenta = Eigen::Matrix<double, 4, 3>::Zero();
  Matrix3 flux = Matrix3::Zero();
  double weights = 0;

  void add(const Eigen::Vector4d& terms, const Vector3& velocity, double density, double weight) {
    const Eigen::Vector4d weighted = density * weight * terms;
    const Eigen::Matrix4d product = weighted * terms.transpose();
    normal += product;
    twiceWeighted += weight * product;
    momenta += weighted * velocity.transpose();
    flux += weighted[0] * velocity * velocity.transpose();
    weights += weight;
  }

  Matrix3 fluxAboutFlow(bool hasGradient) const {
    Eigen::Matrix4d inverse = Eigen::Matrix4d::Zero();
    inverse(0, 0) = 1 / normal(0, 0);
    if (hasGradient) {
      // Grains in one plane tell no gradient across it.
      const Eigen::Matrix4d slack =
          (1e-9 * normal(0, 0) * Eigen::Vector4d(0, 1, 1, 1)).asDiagonal();
      inverse = (normal + slack).ldlt().solve(Eigen::Matrix4d::Identity());
    }
    // A fit to few grains takes up part of their random motion, as a sample's mean does.
    const double left = 1 - (inverse * twiceWeighted).trace() / weights;
    return left > 1e-6 ? Matrix3((flux - momenta.transpose() * inverse * momenta) / left)
                       : Matrix3::Zero();
  }
};

// A kernel that the edge cuts has an empty node within this many.
constexpr int edgeReach = 3;

}  // namespace

void extendToEdges(const Raster& raster, const Eigen::Ref<const Eigen::MatrixXf>& fractions,
                   Eigen::Ref<Eigen::MatrixXf> stresses) {
  const auto fractionAt = [&](int index) { return index < 0 ? 0 : fractions(0, index); };
  parallelForEach(static_cast<int>(stresses.cols()), resolveThreads(0), [&](int index) {
    if (stresses.col(index).isZero(0) || fractionAt(index) <= 0) {
      return;
    }
    bool isAtEdge = false;
    for (int axis = 0; axis < raster.dimension(); ++axis) {
      for (const int step : {-edgeReach, edgeReach}) {
        const Eigen::Vector3i node = raster.nodeAt(index) + step * Eigen::Vector3i::Unit(axis);
        isAtEdge = isAtEdge || fractionAt(raster.indexOf(node)) == 0;
      }
    }
    if (!isAtEdge) {
      return;
    }
    // The bed's own fraction is the mean of the fullest nodes nearby.
    float fullest = 0;
    raster.forNodesAround(index, edgeReach,
                          [&](int other) { fullest = std::max(fullest, fractionAt(other)); });
    double sum = 0;
    int count = 0;
    raster.forNodesAround(index, edgeReach, [&](int other) {
      if (fractionAt(other) >= 0.9F * fullest) {
        sum += fractionAt(other);
        ++count;
      }
    });
    stresses.col(index) =
        (stresses.col(index).cast<double>() * (sum / count / fractionAt(index))).cast<float>();
  });
}

void addKineticStress(const Raster& raster, const Points& places, const Points& velocities,
                      const std::vector<double>& densities, Eigen::Ref<Eigen::MatrixXf> stresses) {
  std::vector<int> counts(stresses.cols());
  for (std::size_t i = 0; i < places.size(); ++i) {
    raster.forNodesOf(places[i], [&](int node, double weight, const auto& /*way*/) {
      counts[node] += weight * densities[i] > 0 ? 1 : 0;
    });
  }
  std::vector<int> slots(counts.size());
  int slotCount = 0;
  std::transform(counts.begin(), counts.end(), slots.begin(),
                 [&](int count) { return count > 1 ? slotCount++ : -1; });
  std::vector<VelocityFit> fits(slotCount);
  for (std::size_t i = 0; i < places.size(); ++i) {
    raster.forNodesOf(places[i], [&](int node, double weight, const Vector3& way) {
      if (slots[node] >= 0 && densities[i] > 0) {
        fits[slots[node]].add({1, way.x(), way.y(), raster.dimension() == 2 ? 0 : way.z()},
                              velocities[i], densities[i], weight);
      }
    });
  }
  parallelForEach(static_cast<int>(slots.size()), resolveThreads(0), [&](int node) {
    if (slots[node] >= 0) {
      const Matrix3 flux = fits[slots[node]].fluxAboutFlow(counts[node] > raster.dimension() + 1);
      stresses.col(node).head<3>() -= flux.diagonal().cast<float>();
      stresses.col(node).tail<3>() -= Vector3(flux(0, 1), flux(1, 2), flux(0, 2)).cast<float>();
    }
  });
}

Eigen::MatrixXf vonMisesOf(const Eigen::Ref<const Eigen::MatrixXf>& stresses) {
  Eigen::MatrixXf values(1, stresses.cols());
  for (Eigen::Index node = 0; node < stresses.cols(); ++node) {
    const Eigen::Array3d normal = stresses.col(node).head<3>().cast<double>();
    const double shear = stresses.col(node).tail<3>().cast<double>().squaredNorm();
    values(node) =
        static_cast<float>(std::sqrt(1.5 * (normal - normal.mean()).square().sum() + 3 * shear));
  }
  return values;
}

}  // namespace pm::bulk
