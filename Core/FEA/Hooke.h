#pragma once

#include "Core/Numerics/Stretch.h"
#include "Core/Simulation/Frame.h"

namespace pm::fea {

/// Hooke's law at one point: between Green's strain and the second Piola-Kirchhoff stress (St
/// Venant and Kirchhoff's material), or, if linear, between their small-strain forms.
template <int D>
struct Hooke {
  using Matrix = Eigen::Matrix<double, D, D>;

  Hooke(const Lame& lame, const Matrix& displacementGradient, bool linear)
      : moduli(lame), gradient(displacementGradient), isLinear(linear) {
    strain = (gradient + gradient.transpose()) / 2;
    if (!isLinear) {
      deformation += gradient;
      strain += gradient.transpose() * gradient / 2;
    }
    stress = 2 * moduli.mu * strain + moduli.lambda * strain.trace() * Matrix::Identity();
  }

  /// For each unit of initial volume.
  double energy() const { return stress.cwiseProduct(strain).sum() / 2; }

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
    state.stress.topLeftCorner<D, D>() = deformation * stress * deformation.transpose();
    state.stress /= state.volumeRatio;
    return state;
  }

  Lame moduli;
  Matrix gradient;
  bool isLinear;
  Matrix deformation = Matrix::Identity();
  Matrix strain;
  Matrix stress;
};

}  // namespace pm::fea
