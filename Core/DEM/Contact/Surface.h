#pragma once

#include <algorithm>

#include "Core/DEM/Contact/ContactLaw.h"

namespace pm::dem {

/// What a particle or a wall brings to a contact.
template <class Real>
struct SurfaceOf {
  Real compliance = 0;       ///< (1 − ν²)/E; 0 for a rigid wall.
  Real shearCompliance = 0;  ///< (2 − ν)/G.
  Real friction = 0;
  Real dampingRatio = 0;
  Real rollingFriction = 0;
  Real twistingFriction = 0;
  Real cohesion = 0;
  Real surfaceEnergy = 0;
  Real depth = 0;  ///< The thickness of a 2D body; 0 in 3D.
  Real bulkModulus = 0;
  Real viscosity = 0;
  bool linear = false;
  bool sticky = false;
  /// If not, cohesion draws a pair together once it touches, as in runs stored with that law.
  bool bondsAtTouch = false;
  bool isStoppedByWalls = false;  ///< By WallConstraints, in place of a spring.
  bool setsRolling = false;  ///< Of a wall whose rolling friction takes the place of the other's.

  /// The number of its name among those that have an Interaction, or −1.
  int group = -1;
  /// Where those of its group begin in the list of surfaces; see withInteractions().
  int interactions = -1;
  /// Those that any of its contacts may need.
  law::Parts parts = law::Parts::Sliding;

  PM_PORTABLE law::Parts ownParts() const {
    return twistingFriction > 0 || surfaceEnergy > 0 ? law::Parts::All
           : rollingFriction > 0                     ? law::Parts::Rolling
                                                     : law::Parts::Sliding;
  }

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
    visit("TwistingFriction", twistingFriction, 0);
    visit("SurfaceEnergy", surfaceEnergy, 0);
    visit("Group", group, -1);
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

/// The moduli of two surfaces act in series. Of the other coefficients the lower counts, unless an
/// interaction in `all` gives one. The law is linear if either's is. Only `b` can be a wall's.
template <class Real>
PM_PORTABLE SurfaceOf<Real> mix(const SurfaceOf<Real>& a, const SurfaceOf<Real>& b,
                                const SurfaceOf<Real>* all) {
  SurfaceOf<Real> pair;
  pair.compliance = a.compliance + b.compliance;
  pair.shearCompliance = a.shearCompliance + b.shearCompliance;
  pair.friction = std::min(a.friction, b.friction);
  pair.dampingRatio = std::max(a.dampingRatio, b.dampingRatio);
  pair.rollingFriction =
      b.setsRolling ? b.rollingFriction : std::min(a.rollingFriction, b.rollingFriction);
  pair.twistingFriction = std::min(a.twistingFriction, b.twistingFriction);
  pair.surfaceEnergy = std::min(a.surfaceEnergy, b.surfaceEnergy);
  pair.cohesion = std::min(a.cohesion, b.cohesion);
  pair.bondsAtTouch = a.bondsAtTouch && b.bondsAtTouch;
  pair.depth = std::min(a.depth, b.depth);
  // A liquid is held by its viscosity alone.
  pair.sticky = (a.sticky || b.sticky) && a.bulkModulus + b.bulkModulus == 0;
  pair.linear = a.linear || b.linear || pair.sticky;
  if (a.group >= 0 && b.group >= 0) {
    const SurfaceOf<Real>& given = all[a.interactions + b.group];
    const auto take = [](Real value, Real& mixed) { mixed = value < 0 ? mixed : value; };
    take(given.friction, pair.friction);
    take(given.dampingRatio, pair.dampingRatio);
    take(given.rollingFriction, pair.rollingFriction);
    take(given.twistingFriction, pair.twistingFriction);
    take(given.surfaceEnergy, pair.surfaceEnergy);
  }
  return pair;
}

/// That of the linear law, which in 2D is that of two cylinders.
template <class Real>
PM_PORTABLE Real linearStiffness(Real modulus, Real radius, Real depth) {
  return modulus * (depth > 0 ? static_cast<Real>(M_PI / 4) * depth : radius);
}

/// A linear contact has no radius of its own, so it gets a bond with JKR's pull-off force: that of
/// two spheres, or in 2D that of two cylinders (Barquins, 1988).
template <class Real>
PM_PORTABLE void setAdhesion(const SurfaceOf<Real>& pair, Real modulus, law::Joint<Real>& joint) {
  const auto pi = static_cast<Real>(M_PI);
  const Real work = pair.surfaceEnergy;
  const Real radius = joint[law::Radius];
  const Real pullOff = pair.depth > 0
                           ? 3 * pair.depth * std::cbrt(pi / 16 * modulus * work * work * radius)
                           : Real{1.5} * pi * work * radius;
  if (pair.linear) {
    joint[law::Pull] = pullOff;
    joint[law::PullOffGap] = pullOff / joint[law::Linear];
  } else {
    const Real root = std::cbrt(pi * work / modulus);
    joint[law::JkrPullOff] = pullOff;
    joint[law::JkrGap] = Real{0.75} * root * root * std::cbrt(radius);
  }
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
  joint[law::TwistingFriction] = pair.twistingFriction;
  if (pair.surfaceEnergy > 0) {
    setAdhesion(pair, modulus, joint);
    return joint;
  }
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
  const SurfaceOf<Real> pair = mix(own, other, surfaces);
  return jointOf(pair, a.radius * b.radius / (a.radius + b.radius), std::min(a.radius, b.radius),
                 (a.softness * own.compliance + b.softness * other.compliance) / pair.compliance);
}

}  // namespace pm::dem
