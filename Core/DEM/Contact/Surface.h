#pragma once

#include <algorithm>

#include "Core/DEM/Contact/ContactLaw.h"

namespace pm::dem {

/// What a particle or a wall brings to a contact.
template <class Real>
struct SurfaceOf {
  Real compliance = 0;       ///< (1 − ν²)/E; 0 for a wall.
  Real shearCompliance = 0;  ///< (2 − ν)/G.
  Real friction = 0;
  Real dampingRatio = 0;
  Real rollingFriction = 0;
  Real cohesion = 0;
  Real depth = 0;  ///< The thickness of a 2D body; 0 in 3D.
  Real bulkModulus = 0;
  Real viscosity = 0;
  bool linear = false;
  bool sticky = false;
  /// If not, cohesion draws a pair together once it touches, as in runs stored with that law.
  bool bondsAtTouch = false;
  bool isStoppedByWalls = false;  ///< By WallConstraints, in place of a spring.

  void setModuli(Real youngsModulus, Real poissonsRatio) {
    compliance = (1 - poissonsRatio * poissonsRatio) / youngsModulus;
    shearCompliance = 2 * (2 - poissonsRatio) * (1 + poissonsRatio) / youngsModulus;
  }

  template <class Visit>
  void forColumns(Visit& visit) {
    visit("Compliance", compliance);
    visit("ShearCompliance", shearCompliance);
    visit("Friction", friction);
    visit("DampingRatio", dampingRatio);
    visit("RollingFriction", rollingFriction);
    visit("Cohesion", cohesion);
    visit("Depth", depth);
    visit("BulkModulus", bulkModulus);
    visit("Viscosity", viscosity);
    visit("IsLinear", linear);
    visit("IsSticky", sticky);
    visit("BondsAtTouch", bondsAtTouch, 0);
    visit("IsStoppedByWalls", isStoppedByWalls, 0);
  }
};
using Surface = SurfaceOf<double>;

/// The share of critical damping at which a contact that never pulls has this restitution.
double dampingRatioFor(double restitution);

/// −ln e for such a contact (Schwager and Pöschel, 2007).
PM_PORTABLE inline double lossFor(double dampingRatio) {
  const double root = sqrt(abs(1 - dampingRatio * dampingRatio));
  const double angle = dampingRatio < 1 ? std::acos(dampingRatio) : std::acosh(dampingRatio);
  return root < 1e-6 ? 2 : 2 * dampingRatio * angle / root;
}
PM_PORTABLE inline double restitutionFor(double dampingRatio) {
  return exp(-lossFor(dampingRatio));
}

/// The moduli of two surfaces act in series. Of friction, rolling friction, restitution and
/// cohesion the lower counts. The law is linear if either's is.
template <class Real>
PM_PORTABLE SurfaceOf<Real> mix(const SurfaceOf<Real>& a, const SurfaceOf<Real>& b) {
  SurfaceOf<Real> pair;
  pair.compliance = a.compliance + b.compliance;
  pair.shearCompliance = a.shearCompliance + b.shearCompliance;
  pair.friction = std::min(a.friction, b.friction);
  pair.dampingRatio = std::max(a.dampingRatio, b.dampingRatio);
  pair.rollingFriction = std::min(a.rollingFriction, b.rollingFriction);
  pair.cohesion = std::min(a.cohesion, b.cohesion);
  pair.bondsAtTouch = a.bondsAtTouch && b.bondsAtTouch;
  pair.depth = std::min(a.depth, b.depth);
  // A liquid is held by its viscosity alone.
  pair.sticky = (a.sticky || b.sticky) && a.bulkModulus + b.bulkModulus == 0;
  pair.linear = a.linear || b.linear || pair.sticky;
  return pair;
}

/// That of the linear law, which in 2D is that of two cylinders.
template <class Real>
PM_PORTABLE Real linearStiffness(Real modulus, Real radius, Real depth) {
  return modulus * (depth > 0 ? static_cast<Real>(M_PI / 4) * depth : radius);
}

/// For a mixed surface and a reduced radius. `softness` scales the compliance.
template <class Real>
PM_PORTABLE law::Joint<Real> jointOf(const SurfaceOf<Real>& pair, decltype(pair.depth) radius,
                                     decltype(radius) smallerRadius, decltype(radius) softness) {
  const Real modulus = 1 / (pair.compliance * softness);
  const bool grips = pair.friction > 0 || pair.rollingFriction > 0 || pair.sticky;
  law::Joint<Real> joint{};
  joint[law::Hertz] = pair.linear ? 0 : 2 * modulus * std::sqrt(radius);
  joint[law::Linear] = pair.linear ? linearStiffness(modulus, radius, pair.depth) : 0;
  joint[law::Radius] = radius;
  joint[law::SmallerRadius] = smallerRadius;
  joint[law::ShearRatio] = grips ? 4 * pair.compliance / pair.shearCompliance : 0;
  joint[law::Friction] = pair.friction;
  joint[law::RollingFriction] = pair.rollingFriction;
  joint[law::DampingRatio] = pair.dampingRatio;
  joint[law::Pull] = pair.cohesion * smallerRadius *
                     (pair.depth > 0 ? 2 * pair.depth : static_cast<Real>(M_PI) * smallerRadius);
  if (pair.cohesion > 0 && pair.bondsAtTouch) {
    joint[law::PullOffGap] =
        pair.linear ? joint[law::Pull] / joint[law::Linear]
                    : std::pow(Real{1.5} * joint[law::Pull] / joint[law::Hertz], Real{2} / 3);
  }
  return joint;
}

/// For two spheres, each with a radius, a softness, and an index among the surfaces.
template <class Ball, class Real>
PM_PORTABLE law::Joint<Real> jointBetween(const Ball& a, const Ball& b,
                                          const SurfaceOf<Real>* surfaces) {
  const SurfaceOf<Real>& own = surfaces[a.surface];
  const SurfaceOf<Real>& other = surfaces[b.surface];
  const SurfaceOf<Real> pair = mix(own, other);
  return jointOf(pair, a.radius * b.radius / (a.radius + b.radius), std::min(a.radius, b.radius),
                 (a.softness * own.compliance + b.softness * other.compliance) / pair.compliance);
}

}  // namespace pm::dem
