#pragma once

#include "Core/Materials/Hencky.h"

namespace pm::materials {

/// Drucker and Prager's cone, √J₂ ≤ p·sin φ + c·cos φ, with flow that keeps the volume (Klár et al.
/// 2016). Grains that part leave a gap, which must close before they press again (Tampubolon et al.
/// 2017). Returns the plastic shear. Strengths are over 2μ, and `bulk` is the bulk modulus over 2μ.
template <class T, int D>
PM_PORTABLE T yieldAsGrains(Mat<T, D>& strain, T& gap, T bulk, T sine, T cohesion) {
  // A lone grain keeps its rate of strain, and would swell without end.
  constexpr double widestGap = 5;
  const SplitStrain<T, D> split(strain);
  const T volume = min(split.volume + gap, cohesion / max(sine * bulk, T(1e-9)));
  gap = min(split.volume + gap - volume, T(widestGap));
  const T radius = split.radius();
  const T excess = clamp(radius - cohesion + sine * bulk * volume, T(0.0), radius);
  strain = split.joined(T(1.0) - excess / max(radius, T(1e-18)), volume);
  return excess;
}

template <class T, int D>
PM_PORTABLE T bulkOverTwoMu(T mu, T lambda) {
  return T(1.0 / D) + lambda / (T(2.0) * mu);
}

}  // namespace pm::materials
