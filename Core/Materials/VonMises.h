#pragma once

#include "Core/Materials/Hencky.h"

namespace pm::materials {

/// A trial strain, and its return to the nearest point of von Mises's yield surface (Simo and
/// Hughes 1998). Stresses are over 2μ, and the elastic state is as for henckyOf.
///
/// The squared von Mises stress is the sum of two parts, each of which flow scales on its own: the
/// shear in the plane, and the plane's mean stress less that across it.
template <class T, int D>
class VonMisesReturn {
 public:
  /// `isPlate` is 1 in plane stress, else 0.
  PM_PORTABLE VonMisesReturn(const T* elastic, const Mat<T, D>& increment, T mu, T lambda,
                             T isPlate)
      : split_(strainedFurther(unpackSymmetric<T, D>(elastic), increment)),
        isPlate_(isPlate),
        thinning_(lambda / (lambda + T(2.0) * mu)),
        shear_(T(1.5) * squaredNorm(split_.distortion)),
        mean_(0.0),
        meanRate_(select(isPlate > T(0.0), (T(1.0) + T(2.0) * thinning_) / T(3.0), T(1.0))) {
    if constexpr (D == 2) {
      mean_ = T(0.5) * split_.volume -
              select(isPlate > T(0.0), -thinning_ * split_.volume, elastic[symmetricCount<D>]);
    }
  }

  /// Whether the stress is still above `stress` after this much plastic strain at that stress.
  PM_PORTABLE auto exceeds(T stress, T plasticStrain) const {
    const T flow = T(1.5) * plasticStrain / stress;
    const T shearShare = T(1.0) / (T(1.0) + flow);
    const T mean = mean_ / (T(1.0) + meanRate_ * flow);
    return shear_ * shearShare * shearShare + mean * mean > stress * stress;
  }

  /// Sets the elastic state, for a yield stress that rises from `limit` by `slope`. Returns the
  /// plastic strain that this adds.
  PM_PORTABLE T returnTo(T limit, T slope, T* elastic) const {
    const T hardening = T(2.0 / 3) * slope;
    T flow = T(0.0);
    for (int iteration = 0; iteration < (D == 2 ? 3 : 1); ++iteration) {
      const T shearShare = T(1.0) / (T(1.0) + flow);
      const T meanShare = T(1.0) / (T(1.0) + meanRate_ * flow);
      const T shearPart = shear_ * shearShare * shearShare + T(1e-26);
      const T meanPart = mean_ * mean_ * meanShare * meanShare;
      const T ratio = limit / sqrt(shearPart + meanPart);
      const T growth =
          (shearPart * shearShare + meanPart * meanShare * meanRate_) / (shearPart + meanPart);
      flow = max(flow + (T(1.0) - ratio - hardening * flow) / (ratio * growth + hardening), T(0.0));
    }

    const T shearShare = T(1.0) / (T(1.0) + flow);
    const T mean = mean_ / (T(1.0) + meanRate_ * flow);
    const T thickening = T(2.0 / 3) * flow * mean;
    const T volume = split_.volume - thickening;
    packSymmetric(split_.joined(shearShare, volume), elastic);
    if constexpr (D == 2) {
      T& across = elastic[symmetricCount<D>];
      across = select(isPlate_ > T(0.0), -thinning_ * volume, across + thickening);
    }
    return T(2.0 / 3) * flow * sqrt(shear_ * shearShare * shearShare + mean * mean);
  }

 private:
  SplitStrain<T, D> split_;
  T isPlate_;
  T thinning_;
  T shear_;
  T mean_;
  T meanRate_;
};

}  // namespace pm::materials
