#pragma once

#include <utility>

#include "Core/DEM/Contact/Sphere.h"

// From the facets near one sphere to the places where it touches walls.
namespace pm::dem {

/// Within this distance a wall stands in for the neighbours that a drop lacks.
constexpr double wallReachInRadii = 2.4;

/// Touches whose normals are closer than 26° are one: a faceted curve then acts as a smooth one.
constexpr double sameNormal = 0.9;

/// In radii. The time step keeps a sphere's travel below this.
constexpr double mostTravelInStep = 0.5;
constexpr double planeTolerance = 1e-3;

/// Whether a wall keeps a touch across a gap: that of any solid, or of grains with adhesion.
enum class WallHold : char { None, Sticky, Adhesive };

/// A place where a wall is within a sphere's reach, and nearer than anywhere around it.
struct WallTouch {
  int sphere;
  int wall;
  Vector3 normal;  ///< Towards the side that the sphere came from.
  double gap;      ///< From the wall to the centre; negative if the centre was pressed through.
  law::Memory<double> memory;
  double standOff = 0;  ///< How far from the wall a lattice's surface is stopped.
  int facet = 0;
  int share = -1;  ///< Where WallForces last added up what it does to its facet.

  template <class Visit>
  void forColumns(Visit& visit) {
    visit("Id", sphere);
    visit("Wall", wall);
    visit("Normal", normal);
    visit("Gap", gap);
    visit("", memory);
    visit("StandOff", standOff, 0);
    visit("Facet", facet, 0);
  }
};

using Touches = std::pair<const WallTouch*, const WallTouch*>;

/// The point of one facet that is nearest to a sphere's centre.
struct Foot {
  Vector3 way;        ///< From it to the centre.
  Vector3 direction;  ///< The same, of unit length.
  double distance;
  double squareness;  ///< The cosine between the way and the facet's normal.
  int wall;
  int facet;

  /// A facet lies wholly behind the plane that touches it at its foot, its edges included. So an
  /// edge behind such a plane is a seam, or is screened.
  PM_PORTABLE bool screens(const Foot& farther, const Sphere& sphere) const {
    return farther.squareness < 1 - 1e-9 &&
           (way - farther.way).dot(direction) < planeTolerance * sphere.radius;
  }
};

/// `way` and `normal` are in the frame of a wall that has turned by `turn`.
template <class Turn>
PM_PORTABLE Foot footOf(const Vector3& way, double distance, const Vector3& normal,
                        const Turn& turn, const Sphere& sphere, int wall, int facet) {
  const Vector3 direction = distance > planeTolerance * sphere.radius
                                ? Vector3(way / distance)
                                : Vector3(std::copysign(1.0, way.dot(normal)) * normal);
  return {turn * way, turn * direction, distance, abs(direction.dot(normal)), wall, facet};
}

PM_PORTABLE inline double wallReachOf(const Sphere& sphere) {
  // A constraint must know of a wall before the step in which it is met. The less of a cell a site
  // has, the further it stands out of its sphere.
  const double siteReach = clamp(1.3 * sphere.softness, 1 + mostTravelInStep, 6.0);
  return sphere.radius * (sphere.role == Role::Drop   ? wallReachInRadii
                          : sphere.role == Role::Site ? siteReach
                                                      : 1);
}

struct TouchFinder {
  const Sphere& sphere;
  int slot;
  Vector3 inward;             ///< As WallTouches::inward.
  Touches earlier;            ///< The sphere's, in the step before.
  const WallHold* wallHolds;  ///< By wall.

  /// Feet that are farther give no touch.
  PM_PORTABLE double searchRadius() const {
    double radius = wallReachOf(sphere) + inward.norm();
    for (const WallTouch* touch = earlier.first; touch != earlier.second; ++touch) {
      if (holds(*touch)) {
        radius = max(radius, abs(touch->gap) + mostTravelInStep * sphere.radius);
      }
    }
    return radius;
  }

  /// Adds at most one for each foot. They come nearest first.
  template <class List>
  PM_PORTABLE void addTouches(const Foot* feet, int count, List& touches) const {
    const std::size_t first = touches.size();
    for (int i = 0; i < count; ++i) {
      bool counts = true;
      for (int nearer = 0; nearer < i && counts; ++nearer) {
        counts = !feet[nearer].screens(feet[i], sphere);
      }
      if (!counts) {
        continue;
      }
      const WallTouch touch = touchAt(feet[i]);
      counts = touch.gap < wallReachOf(sphere) || holds(touch);
      for (std::size_t other = first; other < touches.size() && counts; ++other) {
        counts = !(touches[other].normal.dot(touch.normal) > sameNormal);
      }
      if (counts) {
        touches.push_back(touch);
      }
    }
  }

 private:
  PM_PORTABLE bool holds(const WallTouch& touch) const {
    const WallHold hold = wallHolds[touch.wall];
    return touch.gap < 0 ||
           (hold != WallHold::None && touch.memory.forgiven >= 0 &&
            (hold == WallHold::Sticky ? sphere.role != Role::Drop : sphere.turns()));
  }

  PM_PORTABLE WallTouch touchAt(const Foot& foot) const {
    WallTouch touch{slot, foot.wall, foot.direction, foot.way.dot(foot.direction),
                    {},   0,         foot.facet};
    const bool canBeBehind = foot.squareness > 0.5;
    bool isBehind = canBeBehind && (foot.way + inward).dot(foot.direction) < 0;
    double best = mostTravelInStep * sphere.radius;
    for (const WallTouch* old = earlier.first; old != earlier.second; ++old) {
      const double cosine = old->normal.dot(foot.direction);
      const double change = abs(old->gap - std::copysign(touch.gap, cosine));
      if ((cosine > sameNormal - 0.2 || (cosine < 0.2 - sameNormal && canBeBehind)) &&
          change + (1 - abs(cosine)) * sphere.radius < best) {
        best = change + (1 - abs(cosine)) * sphere.radius;
        isBehind = cosine < 0;
        touch.memory = old->memory;
        touch.standOff = old->standOff;
        touch.share = old->share;
      }
    }
    if (isBehind) {
      touch.normal = -touch.normal;
      touch.gap = -touch.gap;
    }
    return touch;
  }
};

}  // namespace pm::dem
