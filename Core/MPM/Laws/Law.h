#pragma once

#include <array>

#include "Core/Model/Material.h"
#include "Core/Numerics/Stretch.h"

// A constitutive law is a struct with these members, generic in the number type T:
//
//   name             the Material that it implements
//   inputs           the names of the typed parameters that it reads
//   constantCount    how many constants a particle keeps
//   prepare()        a particle's constants from its inputs
//   stateCount<D>    how many numbers change with a particle's deformation; all start at 0
//   outputs          the state that it shows as point arrays
//   hasPlaneStress   whether PlaneState applies to it
//   deform<T, D>()   the state after the further deformation I + increment
//   respond<T, D>()  the Response of a state that deforms at a rate
namespace pm::mpm {

/// A point array: `neutral` plus one number of the state.
struct StateOutput {
  const char* name;
  int index;
  double neutral;
};

template <class T, int D>
struct Response {
  Mat<T, D> kirchhoff;  ///< Cauchy stress times the volume ratio.
  T stiffness;          ///< At least the tangent P-wave modulus, for the time step.
  T viscosity;

  // For output only; a kernel does not compute what it does not read.
  Mat<T, D> strain;
  T volumeRatio;
  T energy;           ///< For each unit of initial volume.
  T thicknessStress;  ///< Kirchhoff, should the body be in plane strain.
  T thinning;         ///< See Lame::thinning, should it be in plane stress.
};

}  // namespace pm::mpm
