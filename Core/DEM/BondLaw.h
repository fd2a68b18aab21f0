#pragma once

namespace pm::dem {

/// The linear bond law. Tension is positive.
template <class T>
T springTension(T stiffness, T extension) {
  return stiffness * extension;
}

template <class T>
T springEnergy(T stiffness, T extension) {
  return T(0.5) * stiffness * extension * extension;
}

}  // namespace pm::dem
