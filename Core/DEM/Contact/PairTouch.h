#pragma once

#include "Core/DEM/Contact/ContactLaw.h"

namespace pm::dem {

/// Those in which the kernels see a typical contact as near 1, whatever the user's are.
struct ContactUnits {
  double length = 0;
  double mass = 0;
  double time = 0;

  PM_PORTABLE double stiffness() const { return mass / (time * time); }
  PM_PORTABLE double force() const { return stiffness() * length; }

  template <class Visit>
  void forColumns(Visit& visit) {
    visit("Length", length);
    visit("Mass", mass);
    visit("Time", time);
  }
};

/// A contact between the slots `first` < `second`, in the kernels' units.
struct PairTouch {
  int first;
  int second;
  law::Memory<float> memory;

  /// As the second sphere sees it.
  PM_PORTABLE PairTouch turned() const {
    PairTouch other{second, first, memory};
    for (int a = 0; a < 3; ++a) {
      other.memory.shear[a] = -memory.shear[a];
      other.memory.rolling[a] = -memory.rolling[a];
    }
    return other;
  }
  PairTouch ordered() const { return first > second ? turned() : *this; }

  template <class Visit>
  void forColumns(Visit& visit) {
    visit("Id", first);
    visit("OtherId", second);
    visit("", memory);
  }
};

}  // namespace pm::dem
