#pragma once

#include "Core/Materials/Hencky.h"

namespace pm::materials {

/// Mohr and Coulomb's criterion with a tension cut-off. Stresses are over 2μ, and tension is
/// positive.
template <class T>
struct MohrCoulomb {
  T friction;  ///< These two are the sines of the angles.
  T dilation;
  T cohesion;  ///< Times the cosine of the friction angle.
  T tension;   ///< No higher than the apex.
  T coupling;  ///< λ/2μ.

  struct Return {
    Vec<T, 3> strain;  ///< The elastic one.
    T slip;            ///< The plastic multiplier of shear.
    T opening;         ///< The volume that tension adds.
  };

  /// The exact return of a trial strain along its principal axes, which come in any order (Clausen,
  /// Damkilde and Andersen 2007).
  PM_PORTABLE Return returnFrom(const Vec<T, 3>& trial) const {
    const T volume = trial[0] + trial[1] + trial[2];
    const auto stress = makeVec<T, 3>([&](int i) { return trial[i] + coupling * volume; });
    const T high = max(max(stress[0], stress[1]), stress[2]);
    const T low = min(min(stress[0], stress[1]), stress[2]);
    const T middle = max(min(stress[0], stress[1]), min(max(stress[0], stress[1]), stress[2]));

    Limits limits = inShear(high, middle, low);
    const auto tears = limits.high + limits.shift > tension;
    if (anyOf<T>(tears)) {
      const Limits torn = inTension(high, middle, low);
      limits = {select(tears, torn.high, limits.high), select(tears, torn.low, limits.low),
                select(tears, torn.shift, limits.shift)};
    }
    // The plastic strain along each axis is what its limit takes away.
    const auto flow =
        makeVec<T, 3>([&](int i) { return stress[i] - clamp(stress[i], limits.low, limits.high); });
    const T slip = sumOver<3>([&](int i) { return max(-flow[i], T(0.0)); }) / (T(1.0) - dilation);
    const T gain = flow[0] + flow[1] + flow[2] - T(2.0) * dilation * slip;
    return {makeVec<T, 3>([&](int i) { return trial[i] - flow[i]; }), slip,
            select(tears, max(gain, T(0.0)), T(0.0))};
  }

 private:
  /// The stresses are clamped to these, and then shifted by what the plastic volume takes.
  struct Limits {
    T high;
    T low;
    T shift;
  };

  // The criterion is the highest of three linear functions of the slip: for the face, and for each
  // edge. So the slip is the highest of their roots.
  PM_PORTABLE Limits inShear(T high, T middle, T low) const {
    const T up = T(1.0) + dilation;
    const T down = T(1.0) - dilation;
    const T above = (T(1.0) + friction) * up;
    const T below = (T(1.0) - friction) * down;
    const T ofVolume = T(4.0) * coupling * friction * dilation;
    const auto excess = [&](T major, T minor) {
      return major - minor + friction * (major + minor) - T(2.0) * cohesion;
    };
    const T upperPair = T(0.5) * (high + middle);
    const T lowerPair = T(0.5) * (low + middle);
    const T slip = max(max(excess(high, low) / (above + below + ofVolume), T(0.0)),
                       max(excess(upperPair, low) / (T(0.5) * above + below + ofVolume),
                           excess(high, lowerPair) / (above + T(0.5) * below + ofVolume)));
    return {max(high - slip * up, upperPair - T(0.5) * slip * up),
            min(low + slip * down, lowerPair + T(0.5) * slip * down),
            T(-2.0) * coupling * dilation * slip};
  }

  // Rankine's return, or that to the line on which both criteria hold.
  PM_PORTABLE Limits inTension(T high, T middle, T low) const {
    const T least = ((T(1.0) + friction) * tension - T(2.0) * cohesion) / (T(1.0) - friction);
    const T one = high - tension;
    const T two = one + middle - tension;
    const T three = two + low - tension;
    const T byTension = max(one / (T(1.0) + coupling), max(two / (T(1.0) + T(2.0) * coupling),
                                                           three / (T(1.0) + T(3.0) * coupling)));
    const T ends = one + low - least;
    const T all = T(1.0) / (T(1.0) + T(3.0) * coupling);
    const T byBoth = clamp(ends / (T(1.0) + T(2.0) * coupling), all * (ends + middle - tension),
                           all * (ends + middle - least));
    const T taken = coupling * select(low - coupling * byTension < least, byBoth, byTension);
    return {tension + taken, least + taken, -taken};
  }
};

}  // namespace pm::materials
