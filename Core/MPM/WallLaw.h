#pragma once

#include "Core/Numerics/Tensor.h"

namespace pm::mpm {

/// The velocity, relative to a wall, that is left after Coulomb contact. `normal` is a unit vector
/// from the wall towards the material, which is free to leave.
template <class T, int D>
Vec<T, D> afterContact(const Vec<T, D>& velocity, const Vec<T, D>& normal, T friction) {
  const T approach = min(dot(velocity, normal), T(0.0));
  const auto sliding = makeVec<T, D>([&](int a) { return velocity[a] - approach * normal[a]; });
  const T speed = max(sqrt(dot(sliding, sliding)), T(1e-30));
  const T kept = max(speed + friction * approach, T(0.0)) / speed;
  return makeVec<T, D>([&](int a) { return kept * sliding[a]; });
}

}  // namespace pm::mpm
