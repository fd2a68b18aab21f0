#pragma once

#include "Core/Math/Geometry.h"
#include "Core/Math/Stretch.h"
#include "Core/Model/Material.h"

namespace pm::materials {

/// A Hookean material at one point of a finite element: Hooke's law between Green's strain and the
/// second Piola-Kirchhoff stress (St Venant and Kirchhoff's material), or, if linear, between their
/// small-strain forms.
///
/// That material gives way when crushed, as the corner of a clamp soon is. So below three quarters
/// of its volume it also stores (λ + 2μ)·ln³(0.75/J).
template <int D>
class StVenantKirchhoff {
 public:
  using Matrix = Eigen::Matrix<double, D, D>;
  template <int N>
  using NodeVectors = Eigen::Matrix<double, D, N>;

  StVenantKirchhoff(const Lame& lame, const Matrix& displacementGradient, bool linear)
      : moduli_(lame), gradient_(displacementGradient), isLinear_(linear) {
    strain_ = (gradient_ + gradient_.transpose()) / 2;
    if (!isLinear_) {
      deformation_ += gradient_;
      strain_ += gradient_.transpose() * gradient_ / 2;
      const double volume = deformation_.determinant();
      crush_ = volume >= 0.75 ? 0 : std::log(0.75 / std::max(volume, 0.0));
    }
    stress_ = 2 * moduli_.mu * strain_ + moduli_.lambda * strain_.trace() * Matrix::Identity();
  }

  /// For each unit of initial volume; infinite if it is inside out.
  double energy() const {
    return stress_.cwiseProduct(strain_).sum() / 2 + crushModulus() * crush_ * crush_ * crush_;
  }

  /// Adds the forces on N nodes, and their stiffness unless `tangent` is empty, for a point of this
  /// volume at which their shape functions have these gradients.
  template <int N>
  void addForces(const NodeVectors<N>& gradients, double volume, Eigen::VectorXd& forces,
                 Eigen::MatrixXd& tangent) const {
    if (crush_ > 0) {
      addCrushing<N>(deformation_.inverse().transpose().lazyProduct(gradients), volume, forces,
                     tangent);
    }
    const NodeVectors<N> stressed = (volume * stress_).lazyProduct(gradients);
    NodeVectors<N>::Map(forces.data()) += deformation_.lazyProduct(stressed);
    if (tangent.size() == 0) {
      return;
    }
    const NodeVectors<N> turned = deformation_.lazyProduct(gradients);
    const double mu = volume * moduli_.mu;
    const double lambda = volume * moduli_.lambda;
    const Matrix stretch = mu * deformation_ * deformation_.transpose();
    for (Eigen::Index b = 0; b < N; ++b) {
      for (Eigen::Index a = 0; a < N; ++a) {
        const Matrix outer = turned.col(a) * turned.col(b).transpose();
        Matrix block = lambda * outer + mu * outer.transpose() +
                       gradients.col(a).dot(gradients.col(b)) * stretch;
        block.diagonal().array() += isLinear_ ? 0 : gradients.col(a).dot(stressed.col(b));
        tangent.block<D, D>(D * a, D * b) += block;
      }
    }
  }

  /// As the particle solvers give them.
  struct Output {
    Matrix3 stress = Matrix3::Zero();  ///< Cauchy.
    Matrix3 strain = Matrix3::Zero();
    double volumeRatio = 1;
  };

  Output output() const {
    Output state;
    const double thinning = moduli_.thinning * strain_.trace();
    if (isLinear_) {
      state.strain = -thinning * Matrix3::Identity();
      state.strain.template topLeftCorner<D, D>() = strain_;
    } else {
      const double thickness = std::sqrt(std::max(1 - 2 * thinning, 0.01));
      const auto stretch =
          stretchOf(deformed(scaledIdentity<double, D>(0),
                             makeMat<double, D>([&](int i, int j) { return gradient_(i, j); })));
      state.strain = embed(stretch.strain, thickness - 1);
      state.volumeRatio = (1 + stretch.dilation) * thickness;
    }
    state.stress(2, 2) = moduli_.thicknessStress * strain_.trace();
    state.stress.template topLeftCorner<D, D>() =
        deformation_ * stress_ * deformation_.transpose() - crushPressure() * Matrix::Identity();
    state.stress /= state.volumeRatio;
    return state;
  }

 private:
  // The Kirchhoff pressure of crushing, and its fall with ln J.
  double crushPressure() const { return 3 * crushModulus() * crush_ * crush_; }
  double crushStiffness() const { return 6 * crushModulus() * crush_; }
  double crushModulus() const { return moduli_.lambda + 2 * moduli_.mu; }

  // `gradients` are by the deformed position.
  template <int N>
  void addCrushing(const NodeVectors<N>& gradients, double volume, Eigen::VectorXd& forces,
                   Eigen::MatrixXd& tangent) const {
    forces -= volume * crushPressure() * gradients.reshaped();
    for (Eigen::Index b = 0; b < tangent.cols() / D; ++b) {
      for (Eigen::Index a = 0; a < N; ++a) {
        const Matrix outer = volume * gradients.col(a) * gradients.col(b).transpose();
        tangent.block<D, D>(D * a, D * b) +=
            crushStiffness() * outer + crushPressure() * outer.transpose();
      }
    }
  }

  Lame moduli_;
  Matrix gradient_;
  bool isLinear_;
  Matrix deformation_ = Matrix::Identity();
  Matrix strain_;
  Matrix stress_;
  double crush_ = 0;
};

}  // namespace pm::materials
