#pragma once

#include <array>

#include "Core/Math/Stretch.h"
#include "Core/Model/Material.h"

// A constitutive law derives from LawDefaults and adds these, generic in the number type T:
//
//   name             the Material that it implements
//   inputs           the names of the typed parameters that it reads
//   constantCount    how many constants a particle has
//   prepare()        a particle's constants from its inputs
//   stateCount<D>    how many numbers change with a particle's deformation; all start at 0
//   deform<T, D>()   the state after the further deformation I + increment
//   respond<T, D>()  the Response of a state that deforms at a rate
//   resume<D>()      sets the state whose Response has a strain, in the plane and across it
namespace pm::mpm {

/// A point array: `neutral` plus one number of the state.
struct StateOutput {
  const char* name;
  int index;
  double neutral;
};

/// How the bodies of a material meet others.
enum class ContactKind {
  Flowing,  ///< They mix with all others that flow.
  Solid,    ///< Each piece touches the rest with friction.
  Rigid
};

struct LawDefaults {
  static constexpr ContactKind contactKind = ContactKind::Solid;
  static constexpr std::array<StateOutput, 0> outputs = {};

  /// If so, the law is 2D in a plate, and Response::thinning gives the plate's thickness.
  static constexpr bool thinsElastically = false;

  /// If so, the state is the dilation and then its gradient, the constants start with the bulk
  /// modulus and the viscosity, and the pressure is smoothed on the grid in each step.
  static constexpr bool sharesPressure = false;
};

/// What a law's constants depend on besides its inputs.
struct Setting {
  int dimension;
  PlaneState plane;
  double crackWidth;  ///< Of the band of particles that reach both faces of a crack.
};

template <class T, int D>
struct Response {
  Mat<T, D> kirchhoff;  ///< Cauchy stress times the volume ratio.
  T shear;              ///< Lamé's moduli of a solid that is at least as stiff as the tangent.
  T lame;
  T viscosity;
  T volumeRatio;

  // For output only; a kernel does not compute what it does not read.
  Mat<T, D> strain;
  T energy;           ///< For each unit of initial volume.
  T thicknessStress;  ///< Kirchhoff.
  T thicknessStrain = T(0.0);
  T thinning = T(0.0);  ///< See Lame::thinning.
};

}  // namespace pm::mpm
