#include "Core/Implicit/Stiffness.h"

#include "Core/Implicit/RigidMotion.h"

namespace pm::statics {

template <int D>
Stiffness<D>::Stiffness(Assembly<D>& assembly, const Eigen::VectorXd& displacements,
                        const Eigen::VectorXd& heldMotion, int threads)
    : assembly_(assembly),
      matrix_(assembly.tangentAt(displacements, threads)),
      threads_(threads),
      heldForces_(matrix_.times(heldMotion, threads)),
      diagonal_(displacements.size()),
      scales_(displacements.size()),
      motions_(assembly.free().asDiagonal() *
               rigidMotions(assembly.positionsOfJoints(displacements), D)) {
  const Eigen::VectorXd& free = assembly.free();
  matrix_.forEachEntry([&](Eigen::Index row, Eigen::Index column, int entry) {
    auto& block = matrix_.blocks[entry];
    if (row == column) {
      diagonal_.segment<D>(D * row) = block.diagonal();
      scales_.segment<D>(D * row).setConstant(block.norm());
    }
    block.array() *= (free.segment<D>(D * row) * free.segment<D>(D * column).transpose()).array();
  });
  // A node whose bonds have all gone slack has no stiffness of its own.
  scales_ = scales_.cwiseMax(scales_.maxCoeff() > 0 ? 1e-6 * scales_.maxCoeff() : 1);
  diagonal_ = (free.array() > 0).select(diagonal_, scales_);
}

template <int D>
bool Stiffness<D>::prepare(double shift) {
  shift_ = shift;
  for (int row = 0; row < matrix_.rowCount(); ++row) {
    matrix_.blocks[matrix_.entryAt(row, row)].diagonal() =
        (diagonal_ + shift * scales_).template segment<D>(Eigen::Index{D} * row);
  }
  preconditioner_.reset();
  preconditioner_ = multigrid(matrix_, motions_, assembly_.refinement(), threads_);
  return preconditioner_ != nullptr;
}

// Eigen's own conjugate gradients do not tell of negative curvature, which is how buckling shows.
template <int D>
std::optional<Eigen::VectorXd> Stiffness<D>::solve(Eigen::VectorXd forces, double reduction,
                                                   double residual) const {
  constexpr int mostIterations = 300;
  Eigen::VectorXd x = Eigen::VectorXd::Zero(forces.size());
  Eigen::VectorXd direction = x;
  double first = 0;
  double last = 1;
  for (int iteration = 0; iteration < mostIterations && forces.norm() > residual; ++iteration) {
    const Eigen::VectorXd guess = preconditioner_->solve(forces);
    const double error = guess.dot(forces);
    first = iteration == 0 ? error : first;
    if (!(error >= 0)) {
      return std::nullopt;
    }
    if (error <= reduction * reduction * first) {
      break;
    }
    direction = guess + error / last * direction;
    last = error;
    const Eigen::VectorXd response = matrix_.times(direction, threads_);
    const double stiffness = direction.dot(response);
    if (!(stiffness > 0)) {
      return std::nullopt;
    }
    x += error / stiffness * direction;
    forces -= error / stiffness * response;
  }
  return x;
}

template <int D>
double Stiffness<D>::curvature(const Eigen::VectorXd& motion) const {
  return motion.dot(matrix_.times(motion, threads_) - shift_ * scales_.cwiseProduct(motion));
}

template class Stiffness<2>;
template class Stiffness<3>;

}  // namespace pm::statics
