#pragma once

#include "Core/Materials/Hencky.h"

namespace pm::mpm {

/// No stress: the particles show the grid where the body is, and RigidBodies moves it.
struct Rigid : LawDefaults {
  static constexpr const char* name = "Rigid";
  static constexpr ContactKind contactKind = ContactKind::Rigid;
  static constexpr std::array<const char*, 0> inputs = {};
  static constexpr int constantCount = 0;
  template <int D>
  static constexpr int stateCount = 0;

  static void prepare(const double* /*input*/, const Setting& /*setting*/, double* /*constants*/) {}

  template <class T, int D>
  PM_PORTABLE static void deform(T* /*state*/, const T* /*constants*/,
                                 const Mat<T, D>& /*increment*/) {}

  template <class T, int D>
  PM_PORTABLE static Response<T, D> respond(const T* /*state*/, const T* /*constants*/,
                                            const Mat<T, D>& /*rate*/) {
    return hencky(scaledIdentity<T, D>(T(0.0)), T(0.0), T(0.0), T(0.0));
  }

  template <int D>
  static void resume(double* /*state*/, const Mat<double, D>& /*strain*/, double /*across*/) {}
};

}  // namespace pm::mpm
