#pragma once

#include "Core/Materials/Law.h"

namespace pm::materials {

/// Fixed corotated elasticity (Stomakhin et al. 2012): Ψ = μ‖F − R‖² + (λ/2)(J − 1)².
template <class T, int D>
PM_PORTABLE Response<T, D> corotated(const Mat<T, D>& b, T mu, T lambda) {
  const Stretch<T, D> stretch = stretchOf(b);
  const T volume = T(1.0) + stretch.dilation;
  const T tension = lambda * volume * stretch.dilation;
  const T twoMu = T(2.0) * mu;
  Response<T, D> response;
  // (F − R)Fᵀ = F Fᵀ − V.
  response.kirchhoff = makeSymmetric<T, D>([&](int i, int j) {
    return plusDiagonal(twoMu * (b(i, j) - stretch.strain(i, j)), i, j, tension);
  });
  const T largestStrain = sqrt(squaredNorm(stretch.strain));
  response.shear = mu * (T(1.0) + largestStrain) * (T(1.0) + T(2.0) * largestStrain);
  response.lame = max(lambda * max(volume * (T(2.0) * volume - T(1.0)), T(1.0)), T(0.0));
  response.viscosity = T(0.0);
  response.strain = stretch.strain;
  response.volumeRatio = volume;
  response.energy =
      mu * squaredNorm(stretch.strain) + T(0.5) * lambda * stretch.dilation * stretch.dilation;
  response.thicknessStress = tension;
  response.thinning = lambda / max(twoMu, T(1e-30));
  return response;
}

}  // namespace pm::materials
