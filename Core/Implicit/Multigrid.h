#pragma once

#include <memory>

#include "Core/Math/BlockMatrix.h"

namespace pm::statics {

/// An approximate inverse of a stiffness matrix, symmetric and positive definite.
class Preconditioner {
 public:
  virtual ~Preconditioner() = default;
  virtual Eigen::VectorXd solve(const Eigen::VectorXd& forces) const = 0;
};

/// Smoothed aggregation (Vaněk, Mandel and Brezina 1996), down to a size that Eigen's sparse LDLᵀ
/// factors quickly; a small matrix is factored as it is. Returns null if that shows the matrix not
/// to be positive definite. The result refers to both matrices.
///
/// `motions` are the rigid ones, 0 on held axes. If `refinement` has rows, it is the first
/// coarsening.
template <int D>
std::unique_ptr<Preconditioner> multigrid(const BlockMatrix<D, D>& matrix,
                                          const Eigen::MatrixXd& motions,
                                          const BlockMatrix<D, D>& refinement, int threads);

}  // namespace pm::statics
