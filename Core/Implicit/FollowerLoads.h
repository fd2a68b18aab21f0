#pragma once

#include <Eigen/SparseCore>

#include "Core/Seeding/PressedSurface.h"

namespace pm::statics {

/// What pressure gains by following the surface, on the rows of a system of equations.
class FollowerLoads {
 public:
  /// It refers to `surface`.
  FollowerLoads(const PressedSurface& surface, int dimension, Eigen::Index rowCount,
                const std::function<Eigen::Index(int)>& rowOfNode);

  /// `factors` are those of the loads.
  Eigen::VectorXd forcesAt(const Eigen::VectorXd& displacements,
                           const std::vector<double>& factors) const;

  /// Multiplies by the negated derivative of those forces, or by its symmetric part. The two differ
  /// where the pressed surface has a free edge.
  using Stiffness = std::function<Eigen::VectorXd(const Eigen::VectorXd& motion, bool symmetric)>;
  /// It refers to this object, and is empty if nothing is pressed.
  Stiffness stiffnessAt(const Eigen::VectorXd& displacements,
                        const std::vector<double>& factors) const;

 private:
  Points cornerDisplacements(const Eigen::VectorXd& displacements) const;

  const PressedSurface& surface_;
  int dimension_;
  Eigen::SparseMatrix<double> toCorners_;  // Three rows for each.
};

}  // namespace pm::statics
