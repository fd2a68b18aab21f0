#include "Core/Implicit/Stiffness.h"

#include <Eigen/LU>

#include "Core/Implicit/RigidMotion.h"

namespace pm::statics {

template <int D>
Stiffness<D>::Stiffness(Assembly<D>& assembly, const Eigen::VectorXd& displacements,
                        const Eigen::VectorXd& heldMotion, int threads,
                        FollowerLoads::Stiffness ofLoads)
    : assembly_(assembly),
      ofLoads_(std::move(ofLoads)),
      matrix_(assembly.tangentAt(displacements, threads)),
      threads_(threads),
      heldForces_(matrix_.times(heldMotion, threads)),
      diagonal_(displacements.size()),
      scales_(displacements.size()),
      motions_(assembly.free().asDiagonal() *
               rigidMotions(assembly.positionsOfJoints(displacements), D)) {
  const Eigen::VectorXd& free = assembly.free();
  matrix_.forEachEntry(threads, [&](Eigen::Index row, Eigen::Index column, int entry) {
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
void Stiffness<D>::setShift(double shift) {
  shift_ = shift;
  for (int row = 0; row < matrix_.rowCount(); ++row) {
    matrix_.blocks[matrix_.entryAt(row, row)].diagonal() =
        (diagonal_ + shift * scales_).template segment<D>(Eigen::Index{D} * row);
  }
}

template <int D>
bool Stiffness<D>::prepare(double shift, const std::shared_ptr<Cholesky>& factors) {
  setShift(shift);
  borrowed_ = nullptr;
  preconditioner_.reset();
  if (!factors) {
    preconditioner_ = multigrid(matrix_, motions_, assembly_.refinement(), threads_);
  } else if (factors->factor(matrix_, threads_)) {
    preconditioner_ = factors;
  }
  return preconditioner_ != nullptr;
}

template <int D>
void Stiffness<D>::borrow(double shift, const std::shared_ptr<Cholesky>& factors) {
  setShift(shift);
  borrowed_ = factors.get();
  preconditioner_ = factors;
}

template <int D>
Eigen::VectorXd Stiffness<D>::times(const Eigen::VectorXd& motion, bool symmetric) const {
  Eigen::VectorXd forces = matrix_.times(motion, threads_);
  if (ofLoads_) {
    const Eigen::VectorXd& free = assembly_.free();
    forces += free.cwiseProduct(ofLoads_(free.cwiseProduct(motion), symmetric));
  }
  return forces;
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
  const int worthTrying = borrowed_ != nullptr ? borrowed_->iterationsWorthTrying() : 0;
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
    if (borrowed_ != nullptr && 2 * iteration > worthTrying) {
      borrowed_->retire();
      if (iteration > worthTrying) {
        return std::nullopt;
      }
    }
    direction = guess + error / last * direction;
    last = error;
    const Eigen::VectorXd response = times(direction, true);
    const double stiffness = direction.dot(response);
    if (!(stiffness > 0)) {
      return std::nullopt;
    }
    x += error / stiffness * direction;
    forces -= error / stiffness * response;
  }
  return x;
}

// Arnoldi's method on the motions that the symmetric part gives, with Galerkin's condition. It
// needs few rounds, since the rest acts only along the edge of what is pressed.
template <int D>
std::optional<Eigen::VectorXd> Stiffness<D>::solveWhole(Eigen::VectorXd forces, double reduction,
                                                        double residual) const {
  constexpr int mostRounds = 8;
  constexpr double enough = 0.01;
  std::optional<Eigen::VectorXd> next = solve(forces, reduction, residual);
  if (!next || !ofLoads_ || next->isZero(0)) {
    return next;
  }
  const double energy = next->dot(forces);
  Eigen::MatrixXd motions(forces.size(), 0);
  Eigen::MatrixXd responses = motions;
  Eigen::VectorXd x;
  for (int round = 0; round < mostRounds && next; ++round) {
    motions.conservativeResize(Eigen::NoChange, round + 1);
    responses.conservativeResize(Eigen::NoChange, round + 1);
    motions.col(round) = next->normalized();
    responses.col(round) = times(motions.col(round), false);
    const Eigen::VectorXd weights =
        motions.transpose().lazyProduct(responses).eval().partialPivLu().solve(motions.transpose() *
                                                                               forces);
    x = motions * weights;
    const Eigen::VectorXd left = forces - responses * weights;
    // The preconditioner tells at little cost how much is left.
    if (preconditioner_->solve(left).dot(left) <= enough * enough * enough * energy) {
      break;
    }
    next = solve(left, enough, residual);
    if (next && next->isZero(0)) {
      break;
    }
  }
  return x;
}

template <int D>
double Stiffness<D>::curvature(const Eigen::VectorXd& motion) const {
  return motion.dot(times(motion, true) - shift_ * scales_.cwiseProduct(motion));
}

template class Stiffness<2>;
template class Stiffness<3>;

}  // namespace pm::statics
