#pragma once

#include "Core/Math/Stretch.h"
#include "Core/Stepping/Frame.h"

namespace pm::fea {

/// Hooke's law at one point: between Green's strain and the second Piola-Kirchhoff stress (St
/// Venant and Kirchhoff's material), or, if linear, between their small-strain forms.
///
/// That material gives way when crushed, as the corner of a clamp soon is. So below three quarters
/// of its volume it also stores (λ + 2μ)·ln³(0.75/J).
template <int D>
struct Hooke {
  using Matrix = Eigen::Matrix<double, D, D>;

  Hooke(const Lame& lame, const Matrix& displacementGradient, bool linear)
      : moduli(lame), gradient(displacementGradient), isLinear(linear) {
    strain = (gradient + gradient.transpose()) / 2;
    if (!isLinear) {
      deformation += gradient;
      strain += gradient.transpose() * gradient / 2;
      const double volume = deformation.determinant();
      crush = volume >= 0.75 ? 0 : std::log(0.75 / std::max(volume, 0.0));
    }
    stress = 2 * moduli.mu * strain + moduli.lambda * strain.trace() * Matrix::Identity();
  }

  /// For each unit of initial volume; infinite if it is inside out.
  double energy() const {
    return stress.cwiseProduct(strain).sum() / 2 + crushModulus() * crush * crush * crush;
  }

  /// The Kirchhoff pressure of crushing, and its fall with ln J.
  double crushPressure() const { return 3 * crushModulus() * crush * crush; }
  double crushStiffness() const { return 6 * crushModulus() * crush; }
  double crushModulus() const { return moduli.lambda + 2 * moduli.mu; }

  /// Cauchy stress, and strain as the particle solvers give it.
  ParticleState state() const {
    ParticleState state;
    const double thinning = moduli.thinning * strain.trace();
    if (isLinear) {
      state.strain = -thinning * Matrix3::Identity();
      state.strain.topLeftCorner<D, D>() = strain;
    } else {
      const double thickness = std::sqrt(std::max(1 - 2 * thinning, 0.01));
      const auto stretch =
          stretchOf(deformed(scaledIdentity<double, D>(0),
                             makeMat<double, D>([&](int i, int j) { return gradient(i, j); })));
      state.strain = embed(stretch.strain, thickness - 1);
      state.volumeRatio = (1 + stretch.dilation) * thickness;
    }
    state.stress(2, 2) = moduli.thicknessStress * strain.trace();
    state.stress.topLeftCorner<D, D>() =
        deformation * stress * deformation.transpose() - crushPressure() * Matrix::Identity();
    state.stress /= state.volumeRatio;
    return state;
  }

  Lame moduli;
  Matrix gradient;
  bool isLinear;
  Matrix deformation = Matrix::Identity();
  Matrix strain;
  Matrix stress;
  double crush = 0;
};

}  // namespace pm::fea
