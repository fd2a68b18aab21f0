#pragma once

#include "Core/Platform/Portable.h"

namespace pm::mpm {

/// The quadratic or cubic B-spline, for nodes 0 … width − 1 and a particle at an offset from
/// lead() to lead() + 1. A weight is peak + a²·(bend + a·twist), with a = offset − vertex; unlike a
/// plain polynomial, that keeps the relative precision of a weight that vanishes.
struct Spline {
  int width;  ///< 3 for the quadratic, 4 for the cubic.

  constexpr double lead() const { return width / 2.0 - 1; }

  /// The inverse of Σ weight·(node − offset)², which is the same at every offset.
  constexpr double inverseInertia() const { return 12.0 / width; }

  constexpr bool isOuter(int node) const { return node == 0 || node == width - 1; }
  constexpr double vertex(int node) const { return width == 3 ? 1.5 - 0.5 * node : 2 - node % 2; }
  constexpr double peak(int node) const { return isOuter(node) ? 0 : width == 3 ? 0.75 : 2.0 / 3; }
  constexpr double bend(int node) const { return !isOuter(node) ? -1 : width == 3 ? 0.5 : 0; }
  constexpr double twist(int node) const {
    return width == 3 ? 0 : (node % 2 == 0 ? -1 : 1) * (isOuter(node) ? 1.0 / 6 : 0.5);
  }

  template <class T>
  PM_PORTABLE T weight(T offset, int node) const {
    const T away = offset - T(vertex(node));
    const T curve = width == 3 ? T(bend(node)) : T(bend(node)) + away * T(twist(node));
    return T(peak(node)) + curve * away * away;
  }

  /// The weight's gradient as MLS-MPM takes it (Hu et al. 2018).
  template <class T>
  PM_PORTABLE T slope(T offset, int node) const {
    return T(inverseInertia()) * weight(offset, node) * (T(node) - offset);
  }

  constexpr double derivative(double offset, int node) const {
    const double away = offset - vertex(node);
    return away * (2 * bend(node) + 3 * away * twist(node));
  }
};

constexpr Spline quadratic{3};
constexpr Spline cubic{4};

}  // namespace pm::mpm
