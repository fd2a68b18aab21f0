#pragma once

// The quadratic B-spline, for nodes 0, 1 and 2 and a particle at an offset from 0.5 to 1.5.
// Each weight is a parabola: peak + bend·(offset − vertex)².
namespace pm::mpm {

constexpr double splinePeak(int node) { return node == 1 ? 0.75 : 0; }
constexpr double splineBend(int node) { return node == 1 ? -1 : 0.5; }
constexpr double splineVertex(int node) { return 1.5 - 0.5 * node; }

/// The inverse of Σ weight·(node − offset)², which is the same at every offset.
constexpr double splineInverseInertia = 4;

template <class T>
T splineWeight(T offset, int node) {
  const T away = offset - T(splineVertex(node));
  return T(splinePeak(node)) + T(splineBend(node)) * away * away;
}

/// The weight's gradient as MLS-MPM takes it (Hu et al. 2018).
template <class T>
T splineSlope(T offset, int node) {
  return T(splineInverseInertia) * splineWeight(offset, node) * (T(node) - offset);
}

}  // namespace pm::mpm
