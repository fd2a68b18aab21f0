#pragma once

#include "Core/DEM/Contact/ContactLaw.h"

namespace pm::dem {

/// What a particle or a wall brings to a contact.
struct Surface {
  double compliance = 0;       ///< (1 − ν²)/E; 0 for a wall.
  double shearCompliance = 0;  ///< (2 − ν)/G.
  double friction = 0;
  double dampingRatio = 0;
  double rollingFriction = 0;
  double cohesion = 0;
  double depth = 0;  ///< The thickness of a 2D body; 0 in 3D.
  double bulkModulus = 0;
  double viscosity = 0;
  bool linear = false;
  bool sticky = false;
  /// If not, cohesion draws a pair together once it touches, as in runs stored with that law.
  bool bondsAtTouch = false;
  bool isStoppedByWalls = false;  ///< By WallConstraints, in place of a spring.

  void setModuli(double youngsModulus, double poissonsRatio);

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

/// The share of critical damping at which a contact that never pulls has this restitution.
double dampingRatioFor(double restitution);
double restitutionFor(double dampingRatio);

/// The moduli of two surfaces act in series. Of friction, rolling friction, restitution and
/// cohesion the lower counts. The law is linear if either's is.
PM_PORTABLE inline Surface mix(const Surface& a, const Surface& b) {
  Surface pair;
  pair.compliance = a.compliance + b.compliance;
  pair.shearCompliance = a.shearCompliance + b.shearCompliance;
  pair.friction = min(a.friction, b.friction);
  pair.dampingRatio = max(a.dampingRatio, b.dampingRatio);
  pair.rollingFriction = min(a.rollingFriction, b.rollingFriction);
  pair.cohesion = min(a.cohesion, b.cohesion);
  pair.bondsAtTouch = a.bondsAtTouch && b.bondsAtTouch;
  pair.depth = min(a.depth, b.depth);
  // A liquid is held by its viscosity alone.
  pair.sticky = (a.sticky || b.sticky) && a.bulkModulus + b.bulkModulus == 0;
  pair.linear = a.linear || b.linear || pair.sticky;
  return pair;
}

/// That of the linear law, which in 2D is that of two cylinders.
PM_PORTABLE inline double linearStiffness(double modulus, double radius, double depth) {
  return modulus * (depth > 0 ? M_PI / 4 * depth : radius);
}

/// For a mixed surface and a reduced radius. `softness` scales the compliance.
PM_PORTABLE inline law::Joint<double> jointOf(const Surface& pair, double radius,
                                              double smallerRadius, double softness) {
  const double modulus = 1 / (pair.compliance * softness);
  const bool grips = pair.friction > 0 || pair.rollingFriction > 0 || pair.sticky;
  law::Joint<double> joint{};
  joint[law::Hertz] = pair.linear ? 0 : 2 * modulus * std::sqrt(radius);
  joint[law::Linear] = pair.linear ? linearStiffness(modulus, radius, pair.depth) : 0;
  joint[law::Radius] = radius;
  joint[law::SmallerRadius] = smallerRadius;
  joint[law::ShearRatio] = grips ? 4 * pair.compliance / pair.shearCompliance : 0;
  joint[law::Friction] = pair.friction;
  joint[law::RollingFriction] = pair.rollingFriction;
  joint[law::DampingRatio] = pair.dampingRatio;
  joint[law::Pull] =
      pair.cohesion * smallerRadius * (pair.depth > 0 ? 2 * pair.depth : M_PI * smallerRadius);
  if (pair.cohesion > 0 && pair.bondsAtTouch) {
    joint[law::PullOffGap] = pair.linear
                                 ? joint[law::Pull] / joint[law::Linear]
                                 : std::pow(1.5 * joint[law::Pull] / joint[law::Hertz], 2.0 / 3);
  }
  return joint;
}

/// For two spheres, each with a radius, a softness, and an index among the surfaces.
template <class Ball>
PM_PORTABLE law::Joint<double> jointBetween(const Ball& a, const Ball& b, const Surface* surfaces) {
  const Surface& own = surfaces[a.surface];
  const Surface& other = surfaces[b.surface];
  const Surface pair = mix(own, other);
  return jointOf(pair, a.radius * b.radius / (a.radius + b.radius), min(a.radius, b.radius),
                 (a.softness * own.compliance + b.softness * other.compliance) / pair.compliance);
}

}  // namespace pm::dem
