#pragma once

#include "Core/Materials/Law.h"

// Hooke's law between logarithmic elastic strain and Kirchhoff stress. A yield surface in the
// invariants of that strain needs no principal axes.
namespace pm::materials {

/// The logarithmic strain after the further deformation I + `increment`, which is small.
template <class T, int D>
PM_PORTABLE Mat<T, D> strainedFurther(const Mat<T, D>& strain, const Mat<T, D>& increment) {
  const auto spin =
      makeMat<T, D>([&](int i, int j) { return T(0.5) * (increment(i, j) - increment(j, i)); });
  const auto spinSquared = square(spin);
  const auto turned = deformed(
      strain, makeMat<T, D>([&](int i, int j) { return spin(i, j) + T(0.5) * spinSquared(i, j); }));
  const auto b = deformed(scaledIdentity<T, D>(T(0.0)), increment);
  const auto bSquared = square(b);
  return makeSymmetric<T, D>([&](int i, int j) {
    const T cubed = sumOver<D>([&](int k) { return bSquared(i, k) * b(k, j); });
    return turned(i, j) + (T(0.5) * b(i, j) - T(0.25) * bSquared(i, j) + T(1.0 / 6) * cubed);
  });
}

/// A strain as its trace and the rest.
template <class T, int D>
struct SplitStrain {
  PM_PORTABLE explicit SplitStrain(const Mat<T, D>& strain)
      : volume(trace(strain)), distortion(makeSymmetric<T, D>([&](int i, int j) {
          return plusDiagonal(strain(i, j), i, j, T(-1.0 / D) * volume);
        })) {}

  /// In 2D the radius of Mohr's circle.
  PM_PORTABLE T radius() const { return sqrt(T(0.5) * squaredNorm(distortion)); }

  PM_PORTABLE Mat<T, D> joined(T shareOfDistortion, T newVolume) const {
    return makeSymmetric<T, D>([&](int i, int j) {
      return plusDiagonal(shareOfDistortion * distortion(i, j), i, j, T(1.0 / D) * newVolume);
    });
  }

  T volume;
  Mat<T, D> distortion;
};

template <class T, int D>
PM_PORTABLE Response<T, D> hencky(const Mat<T, D>& strain, T thicknessStrain, T mu, T lambda) {
  const T volume = trace(strain) + thicknessStrain;
  Response<T, D> response;
  response.kirchhoff = makeSymmetric<T, D>([&](int i, int j) {
    return plusDiagonal(T(2.0) * mu * strain(i, j), i, j, lambda * volume);
  });
  response.shear = mu;
  response.lame = max(lambda, T(0.0));
  response.viscosity = T(0.0);
  response.volumeRatio = exp(volume);
  response.strain = strain;
  response.energy = mu * (squaredNorm(strain) + thicknessStrain * thicknessStrain) +
                    T(0.5) * lambda * volume * volume;
  response.thicknessStress = T(2.0) * mu * thicknessStrain + lambda * volume;
  response.thicknessStrain = thicknessStrain;
  return response;
}

/// These two are for an elastic state: the packed strain, and in 2D then that across the thickness.
template <class T, int D>
PM_PORTABLE Response<T, D> henckyOf(const T* elastic, T mu, T lambda) {
  T across = T(0.0);
  if constexpr (D == 2) {
    across = elastic[symmetricCount<D>];
  }
  return hencky(unpackSymmetric<T, D>(elastic), across, mu, lambda);
}

template <int D>
void setElasticStrain(double* elastic, const Mat<double, D>& strain, double across) {
  packSymmetric(strain, elastic);
  if constexpr (D == 2) {
    elastic[symmetricCount<D>] = across;
  }
}

}  // namespace pm::materials
