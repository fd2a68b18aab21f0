#pragma once

#include "Core/Materials/Hencky.h"

namespace pm::materials {

/// No stress: the particles show the grid where the body is, and RigidBodies moves it.
struct Rigid : Law {
  static constexpr const char* name = "Rigid";
  static constexpr const char* documentation =
      "A body that keeps its shape. In DEM Solver a sphere or circle is one particle, any other "
      "shape a clump of them, and bare points are a sphere each. In MPM Solver it is always one "
      "body, and only Density, Friction and Restitution count.";
  static constexpr std::array parameters = {
      density,
      youngsModulus.with(1e7,
                         "Sets the stiffness of contacts. A stiffer material needs a shorter step; "
                         "LargestOverlap in History tells whether it is stiff enough."),
      poissonsRatio,
      friction,
      restitution.with(0.5,
                       "The share of its speed that a particle keeps in a head-on bounce. Of two "
                       "that touch, the lower counts."),
      rollingFriction,
      twistingFriction,
      surfaceEnergy,
      Parameter{"Cohesion", "Pa", 0, notNegative,
                "The pull that parts two particles once they have touched, over the cross-section "
                "of the smaller."},
      Parameter{"Radius", "m", 0, anyFinite,
                "Of the spheres at bare points. 0 is half the points' spacing."},
      sizeRatio};
  static constexpr Traits traits = {ContactKind::Rigid, DemForm::RigidSpheres};

  static constexpr int constantCount = 0;

  static void prepare(const Inputs& /*inputs*/, double* /*constants*/) {}

  template <class T, int D>
  PM_PORTABLE static void update(T* /*state*/, const T* /*constants*/, const Step<T, D>& /*step*/) {
  }

  template <class T, int D>
  PM_PORTABLE static Response<T, D> respond(const T* /*state*/, const T* /*constants*/,
                                            const Mat<T, D>& /*rate*/) {
    return hencky(scaledIdentity<T, D>(T(0.0)), T(0.0), T(0.0), T(0.0));
  }

  template <int D>
  static void resume(double* /*state*/, const Mat<double, D>& /*strain*/, double /*across*/) {}
};

}  // namespace pm::materials
