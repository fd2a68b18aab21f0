#pragma once

#include <Eigen/Core>
#include <algorithm>

#include "Core/Materials/Law.h"

namespace pm::materials {

/// The consistent tangent of any law: the derivative, by the step's increment, of the Kirchhoff
/// stress at the step's end. Both have their entries column by column.
///
/// It takes central differences. Dual numbers would fail where principal stretches are equal, as in
/// any plain pull, since the axes have no derivative there.
template <class Material, int D>
Eigen::Matrix<double, D * D, D * D> tangentOf(const double* state, const double* constants,
                                              const Step<double, D>& step) {
  // Laws hold differences from the identity, so rounding is relative to the strain.
  constexpr double nudge = 1e-8;
  const auto stressWith = [&](int entry, double change) {
    Step<double, D> nudged = step;
    nudged.increment(entry % D, entry / D) += change;
    std::array<double, stateCount<Material, D>> next;
    std::copy_n(state, next.size(), next.begin());
    Material::update(next.data(), constants, nudged);
    const auto rate =
        makeMat<double, D>([&](int i, int j) { return nudged.increment(i, j) / step.dt; });
    const Mat<double, D> stress = Material::respond(next.data(), constants, rate).kirchhoff;
    return Eigen::Matrix<double, D * D, 1>::Map(stress.at[0]).eval();
  };
  Eigen::Matrix<double, D * D, D * D> tangent;
  for (int entry = 0; entry < D * D; ++entry) {
    tangent.col(entry) = (stressWith(entry, nudge) - stressWith(entry, -nudge)) / (2 * nudge);
  }
  return tangent;
}

}  // namespace pm::materials
