#include "Core/Implicit/Vibration.h"

#include <utility>

#include "Core/Implicit/RigidMotion.h"
#include "Core/Implicit/Stiffness.h"

namespace pm::statics {
namespace {

template <int D>
double inverseIteration(const Structure& structure, int threads) {
  Assembly<D> assembly(structure, threads);
  const Eigen::VectorXd zero = 0 * assembly.free();
  Eigen::VectorXd masses = zero;
  for (int node = 0; node < structure.nodes().count(); ++node) {
    masses.segment<D>(assembly.rowOf(node)).array() += structure.nodes().masses[node];
  }
  const Eigen::VectorXd roots = masses.cwiseSqrt();
  auto loose = assembly.looseParts();
  for (auto& part : loose) {
    part.motions = Eigen::VectorXd(roots(part.rows)).asDiagonal() * part.motions;
    orthonormalise(part.motions);
  }
  const auto purified = [&](const Eigen::VectorXd& motion) -> Eigen::VectorXd {
    Eigen::VectorXd weighted = roots.cwiseProduct(motion).cwiseProduct(assembly.free());
    for (const auto& part : loose) {
      for (const auto& rigid : part.motions.colwise()) {
        weighted(part.rows) -= rigid.dot(weighted(part.rows)) * rigid;
      }
    }
    return weighted.normalized().cwiseQuotient(roots);
  };

  Stiffness<D> stiffness(assembly, zero, zero, threads);
  for (double shift = 1e-12; !stiffness.prepare(shift); shift *= 100) {
    if (shift > 1) {
      return 0;
    }
  }
  Eigen::VectorXd mode = purified(scatteredVector(zero.size()));
  double squared = stiffness.curvature(mode);
  for (int round = 0; round < 40; ++round) {
    mode = purified(stiffness.solve(masses.cwiseProduct(mode), 1e-4).value_or(mode));
    const double earlier = std::exchange(squared, stiffness.curvature(mode));
    if (earlier - squared <= 1e-4 * squared) {
      break;
    }
  }
  return std::sqrt(std::max(squared, 0.0));
}

}  // namespace

double lowestFrequency(const Structure& structure, int dimension, int threads) {
  return (dimension == 2 ? inverseIteration<2> : inverseIteration<3>)(structure, threads);
}

}  // namespace pm::statics
