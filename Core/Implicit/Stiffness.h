#pragma once

#include <optional>

#include "Core/Implicit/Assembly.h"
#include "Core/Implicit/Cholesky.h"
#include "Core/Implicit/FollowerLoads.h"

namespace pm::statics {

/// The tangent stiffness K at one state, with the held axes taken out, ready to solve with.
template <int D>
class Stiffness {
 public:
  /// It uses the assembly's tangent, so only one can exist at a time.
  Stiffness(Assembly<D>& assembly, const Eigen::VectorXd& displacements,
            const Eigen::VectorXd& heldMotion, int threads, FollowerLoads::Stiffness ofLoads = {});

  /// The forces that `heldMotion` alone would add.
  const Eigen::VectorXd& heldForces() const { return heldForces_; }

  /// Of K, made positive: the scale of each equation.
  const Eigen::VectorXd& scales() const { return scales_; }

  /// From now on solves with K + shift·scales. False if that proves not to be positive definite.
  /// It takes multigrid, unless it is given `factors` to fill.
  bool prepare(double shift, const std::shared_ptr<Cholesky>& factors = nullptr);
  /// The same with the factors of an earlier tangent. A solve gives nothing if they prove slow.
  void borrow(double shift, const std::shared_ptr<Cholesky>& factors);

  /// By conjugate gradients, until the error's energy norm has fallen by `reduction` or the
  /// residual is under `residual`. Nothing if the matrix proves not to be positive definite.
  std::optional<Eigen::VectorXd> solve(Eigen::VectorXd forces, double reduction,
                                       double residual = 0) const;

  /// The same takes only the symmetric part of what follower loads add to K. This takes it all.
  std::optional<Eigen::VectorXd> solveWhole(Eigen::VectorXd forces, double reduction,
                                            double residual) const;

  /// xᵀKx, without the shift.
  double curvature(const Eigen::VectorXd& motion) const;

 private:
  void setShift(double shift);
  Eigen::VectorXd times(const Eigen::VectorXd& motion, bool symmetric) const;

  const Assembly<D>& assembly_;
  FollowerLoads::Stiffness ofLoads_;
  BlockMatrix<D, D>& matrix_;
  int threads_;
  Eigen::VectorXd heldForces_;
  Eigen::VectorXd diagonal_;
  Eigen::VectorXd scales_;
  Eigen::MatrixXd motions_;
  double shift_ = 0;
  std::shared_ptr<const Preconditioner> preconditioner_;
  Cholesky* borrowed_ = nullptr;
};

}  // namespace pm::statics
