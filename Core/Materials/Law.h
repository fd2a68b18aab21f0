#pragma once

#include <functional>

#include "Core/Materials/Declaration.h"
#include "Core/Materials/HardeningCurve.h"
#include "Core/Math/Stretch.h"
#include "Core/Model/Material.h"

namespace pm::materials {

/// A material with a constitutive law. It adds these to its Declaration, and those with T are
/// generic in the number type: a double, SIMD lanes or a GPU thread's float.
///
///   columns          its state, in the order in which it is stored
///   constantCount    how many constants a particle has
///   prepare()        a particle's constants, from its Inputs
///   update<T, D>()   the state after a Step
///   respond<T, D>()  the Response of a state that deforms at a rate
///   resume<D>()      sets the state whose Response has a strain, in the plane and across it
struct Law : Declaration {};

template <class Material>
constexpr bool hasLaw = std::is_base_of_v<Law, Material>;

/// The material whose kernels step this one: itself, unless it names another as SteppedAs.
template <class Material, class = void>
struct KernelOf {
  using Law = Material;
};
template <class Material>
struct KernelOf<Material, std::void_t<typename Material::SteppedAs>> {
  using Law = typename Material::SteppedAs;
};

template <class Columns>
constexpr int widthOf(const Columns& columns, int dimension) {
  int width = 0;
  for (const StateColumn& column : columns) {
    width += column.width(dimension);
  }
  return width;
}

/// How many numbers the state of a law has.
template <class Material, int D>
constexpr int stateCount = widthOf(Material::columns, D);

/// What the constants of a particle depend on.
struct Inputs {
  std::function<double(const char*)> parameter;  ///< By its name, at the particle.
  int dimension;
  PlaneState plane;
  double crackWidth;  ///< A crack's opening, over the mean strain of cracks around a point in it.
  bool bridgesSlit = false;   ///< If so, the particle must not hold the slit shut.
  bool staysElastic = false;  ///< For ground that is being settled, and may be too steep to stand.

  double operator[](const char* name) const { return parameter(name); }

  /// These two throw an Error.
  static void require(bool holds, const char* message);
  void requireAtMost(const char* name, const char* bound) const;

  Lame moduli(PlaneState state) const {
    const double youngs = parameter(youngsModulus.name);
    return lameOf(youngs, parameter(poissonsRatio.name), dimension, state);
  }
};

/// The further deformation I + `increment`, which takes the time `dt`.
template <class T, int D>
struct Step {
  Mat<T, D> increment;
  T dt;
  T nearbyCrackStrain = T(-1.0);  ///< The mean around the point; negative if it stands alone.
  /// The gradient of the logarithm of the mass in that mean, scaled to ½ at a flat surface.
  Vec<T, D> fillSlope = makeVec<T, D>([](int) { return T(0.0); });
  Curve hardening = {};
};

/// On a plane: cohesion + friction × the normal stress + viscosity × the rate of shear.
template <class T>
struct ShearStrength {
  T cohesion;
  T friction;
  T viscosity;
};

template <class T, int D>
struct Response {
  Mat<T, D> kirchhoff;  ///< Cauchy stress times the volume ratio.
  T shear;              ///< Lamé's moduli of a solid that is at least as stiff as the tangent.
  T lame;
  T viscosity;
  T volumeRatio;
  T crackStrain = T(0.0);

  // For output only; a kernel does not compute what it does not read.
  Mat<T, D> strain;
  T energy;           ///< For each unit of initial volume.
  T thicknessStress;  ///< Kirchhoff.
  T thicknessStrain = T(0.0);
  T thinning = T(0.0);  ///< See Lame::thinning.
};

}  // namespace pm::materials
