#pragma once

#include "Core/Math/Scalar.h"

namespace pm::dem {

/// The sphere whose loads ask for the shortest step.
struct CriticalRate {
  double rate = 0;  ///< One over the stable step.
  int id = -1;
  bool byDamping = false;

  /// For a squared frequency and a rate of damping.
  PM_PORTABLE void include(double stiffness, double damping, int particle) {
    const double room = rate - damping;
    if (room < 0 || stiffness > 4 * room * room) {
      const double half = sqrt(stiffness) / 2;
      *this = {half + damping, particle, damping > half};
    }
  }

  /// A site that is in contact also vibrates on its bonds, whose stable step is `bondStep`.
  PM_PORTABLE void includeSite(double stiffness, double damping, float bondStep, int site) {
    if (stiffness > 0) {
      const double own = 2 / bondStep;
      include(own * own + stiffness, damping, site);
    }
  }
  PM_PORTABLE void include(const CriticalRate& other) {
    if (other.rate > rate) {
      *this = other;
    }
  }

  template <class Visit>
  void forColumns(Visit& visit) {
    visit("Rate", rate);
    visit("Id", id);
    visit("ByDamping", byDamping);
  }
};

}  // namespace pm::dem
