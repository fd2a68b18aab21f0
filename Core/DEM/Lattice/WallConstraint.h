#pragma once

#include "Core/DEM/Contact/TouchFinder.h"
#include "Core/DEM/Lattice/MovingSites.h"

// One touch of a lattice with a wall, in one step; see WallConstraints.h.
namespace pm::dem {

/// Jacobi sweeps, whose result depends neither on the threads nor on the ranks. Each starts from no
/// force, which is stable: what they leave acts as a very stiff spring and dashpot.
constexpr int constraintSweeps = 4;

/// In radii: a surface is stopped this far from a wall, and takes part from twice as far.
constexpr double touchingGap = 0.02;

/// The material point of a site's sphere that is nearest to a wall.
struct ContactPoint {
  static constexpr int mostShares = 20;

  int site;
  SiteShare shares[mostShares];
  int shareCount;
  double depth;         ///< From the sphere's centre.
  double standOut = 0;  ///< Of the site from the point, without strain.

  PM_PORTABLE const SiteShare* begin() const { return shares; }
  PM_PORTABLE const SiteShare* end() const { return shares + shareCount; }

  PM_PORTABLE Vector3 velocityIn(const MovingSites& sites) const {
    Vector3 velocity = Vector3::Zero();
    for (const SiteShare& share : *this) {
      velocity += share.weight * sites.velocityOf(share.site);
    }
    return velocity;
  }
};

PM_PORTABLE inline ContactPoint contactPointOf(const BondProbe& probe, const Sphere& sphere,
                                               double spacing, const Vector3& normal) {
  const int site = sphere.id;
  ContactPoint point{site, {{site, 1}}, 1, sphere.radius};
  if (probe.isDamaged[site] != 0) {
    return point;
  }
  // The sphere deforms with the material, into an ellipsoid. This is Fᵀn.
  Vector3 pulledBack = Vector3::Zero();
  for (int axis = 0; axis < probe.dimension; ++axis) {
    forWeightsAt(probe, site, spacing, probe.dimension, spacing * Vector3::Unit(axis),
                 [&](int other, double weight) {
                   pulledBack[axis] +=
                       weight / spacing * dot(vecOf(normal), probe.way(site, other));
                 });
  }
  point.depth = pulledBack.squaredNorm() == 0 ? sphere.radius : sphere.radius * pulledBack.norm();
  const Vector3 offset = vectorOf(probe.restOffset(site)) - sphere.radius * pulledBack.normalized();
  point.standOut = offset.dot(pulledBack.normalized());
  forWeightsAt(probe, site, spacing, probe.dimension, offset, [&](int other, double weight) {
    if (point.shareCount < ContactPoint::mostShares) {
      point.shares[point.shareCount++] = {other, weight};
      point.shares[0].weight -= weight;
    }
  });
  return point;
}

/// A wall in one step.
struct StoppingWall {
  Matrix3 turn;  ///< These two since its touches were found.
  Vector3 shift;
  Vector3 beltTravel;
  Surface surface;

  PM_PORTABLE Vector3 travelAt(const Vector3& place, const Vector3& normal) const {
    return turn * place + shift - place +
           vectorOf(law::alongBelt(vecOf(beltTravel), vecOf(normal)));
  }
};

struct ConstraintStep {
  double size;
  double kick;      ///< The time for which the other forces have acted.
  double meanSize;  ///< With the last step.
  bool isFirst;
};

class WallConstraint {
 public:
  WallConstraint() = default;

  /// Before the sites move. It refers to the touch.
  PM_PORTABLE WallConstraint(WallTouch& touch, const Sphere& sphere, const Surface* surfaces,
                             double spacing, const StoppingWall& wall, const MovingSites& sites,
                             const ConstraintStep& step)
      : point_(contactPointOf(sites.probe, sphere, spacing, touch.normal)), touch_(&touch) {
    // In radii: how far a chip is moved out of a wall in a step, beside its rebound.
    constexpr double chipRecovery = 1e-3;

    const Vector3 site = sites.positionOf(sphere.id);
    const double standOut = touch.normal.dot(sphere.position - site) - point_.depth;
    const Vector3 beside = touch.normal.cross(sphere.position - site);
    touch.standOff = standOffOf(max(standOut, point_.standOut), beside.norm(), sphere.radius);
    // A site that has used up the play is stopped itself.
    const double ownStandOff = standOut - touchingGap / 2 * sphere.radius;
    if (ownStandOff > touch.standOff) {
      point_ = {sphere.id, {{sphere.id, 1}}, 1, point_.depth};
    }
    gap_ =
        touch.gap - point_.depth - max(touch.standOff, ownStandOff) - touchingGap * sphere.radius;
    const bool isDamaged = sites.probe.isDamaged[sphere.id] != 0;
    forgive(isDamaged, standOut, step.isFirst);
    touch.memory.shear = {};

    // What is forgiven does not let a damaged site through, which does not turn with the wall.
    const double height = touch.gap - point_.depth - standOut;
    const double fall = max(height - touchingGap / 2 * sphere.radius, 0.0);
    const bool isLowest = isDamaged && fall < gap_ + touchingGap * sphere.radius;
    gap_ = isDamaged ? min(gap_, fall) : gap_;

    wallTravel_ = wall.travelAt(isLowest ? Vector3(site - height * touch.normal)
                                         : Vector3(sphere.position - touch.gap * touch.normal),
                                touch.normal);
    lastVelocity_ = point_.velocityIn(sites);
    // A bonded site rebounds with its body; a chip by its restitution.
    bool isChip = isDamaged;
    if (isChip) {
      sites.probe.forEachBond(sphere.id, [&](int bond, int /*other*/) {
        isChip = isChip && sites.probe.bonds[bond].stiffness == 0;
      });
    }
    const Surface pair = mix(surfaces[sphere.surface], wall.surface, surfaces);
    const double restitution = isChip ? restitutionFor(pair.dampingRatio) : 0;
    const double approach = touch.normal.dot(wallTravel_ - step.size * lastVelocity_);
    // One that was found late, far from its sphere, must not be thrown back faster than it came.
    if (isChip) {
      gap_ = max(gap_, -restitution * max(approach, 0.0) - chipRecovery * sphere.radius);
    }
    friction_ = pair.sticky ? HUGE_VAL : pair.friction;
    sticks_ = pair.sticky && touch.memory.forgiven >= 0;
    rebound_ = restitution > 0 && approach > gap_ ? max(gap_ + restitution * approach, 0.0) : 0;
  }

  PM_PORTABLE const ContactPoint& point() const { return point_; }

  /// Once the sites have moved under all other forces. If so, it forgets its slip, and is done.
  PM_PORTABLE bool comesApart(const MovingSites& sites, double step) const {
    const bool isApart =
        !sticks_ && gap_ + touch_->normal.dot(travelIn(sites, step)) > touchingGap * point_.depth;
    if (isApart) {
      touch_->memory.rolling = {};
    }
    return isApart;
  }

  /// Points that share a site share its mass, so that together they do not overshoot.
  /// crowdingAt(site) is the sum of the sizes of their weights.
  template <class Crowding>
  PM_PORTABLE void shareMasses(const double* masses, const Crowding& crowdingAt) {
    for (const SiteShare& share : point_) {
      compliance_ += abs(share.weight) * crowdingAt(share.site) / masses[share.site];
    }
  }

  /// One sweep. Returns the change of its impulse, times the step.
  PM_PORTABLE Vector3 relax(const MovingSites& sites, double step) {
    const Vector3 before = impulse_;
    impulse_ = impulseFor(travelIn(sites, step));
    return impulse_ - before;
  }

  /// Notes its force and slip in the touch, and adds its work.
  PM_PORTABLE void finish(const MovingSites& sites, const ConstraintStep& step, double& external,
                          double& dissipated) const {
    law::Memory<double>& memory = touch_->memory;
    const Vector3& normal = touch_->normal;
    const Vector3 force = impulse_ / (step.size * step.kick);
    const Vector3 velocity = point_.velocityIn(sites);
    Vector3 slip = vectorOf(memory.rolling) + step.size * velocity - wallTravel_;
    if (!sticks_) {
      const double push = normal.dot(force);
      const bool grips = push > 0 && force.cross(normal).norm() < 0.999 * friction_ * push;
      slip = grips ? Vector3(slip - normal.dot(slip) * normal) : Vector3::Zero();
      memory.forgiven = max(memory.forgiven, push > 0 ? 0.0 : -1.0);
    }
    memory.rolling = vecOf(slip);
    memory.shear = vecOf(force);
    const double given = step.meanSize * force.dot(wallTravel_) / step.size;
    external += given;
    dissipated += given - step.meanSize * force.dot(lastVelocity_ + velocity) / 2;
  }

 private:
  // A site that stands out of the surface does not pass the wall either, so the surface is stopped
  // this much sooner. The load still acts on the material, and if this followed each tilt of the
  // site, which lies `beside` that, it would feed back and diverge. So it has play, and never grows
  // once it has pushed.
  PM_PORTABLE double standOffOf(double standOut, double beside, double radius) const {
    const double play = touchingGap * beside;
    const double wanted = touch_->memory.forgiven < 0
                              ? standOut + play
                              : min(touch_->standOff, standOut + 3 * play + touchingGap * radius);
    return max(wanted, 0.0);
  }

  // An overlap that was there from the start carries no force, nor does that which comes as a
  // damaged site's sphere turns round again. `closing` notes the damage.
  PM_PORTABLE void forgive(bool isDamaged, double standOut, bool isFirstStep) {
    law::Memory<double>& memory = touch_->memory;
    const double damage = isDamaged ? 1 : 0;
    if (memory.closing != damage && !isFirstStep) {
      const double most = max(memory.forgiven, 0.0) + max(-standOut, 0.0);
      memory.forgiven = gap_ < 0 ? min(-gap_, most) : min(memory.forgiven, 0.0);
    } else if (gap_ < 0 && (memory.forgiven < 0 || isFirstStep)) {
      memory.forgiven = -gap_;
    }
    memory.closing = damage;
    gap_ += max(memory.forgiven, 0.0);
  }

  PM_PORTABLE Vector3 travelIn(const MovingSites& sites, double step) const {
    return step * point_.velocityIn(sites) - wallTravel_;
  }

  PM_PORTABLE Vector3 impulseFor(const Vector3& travel) const {
    const Vector3& normal = touch_->normal;
    const Vector3 slip = vectorOf(touch_->memory.rolling) + travel;
    if (sticks_) {
      return impulse_ - slip / compliance_;
    }
    const double gap = gap_ + normal.dot(travel) - rebound_;
    const double push = normal.dot(impulse_) - gap / compliance_;
    if (push <= 0) {
      return Vector3::Zero();
    }
    Vector3 grip = impulse_ - slip / compliance_;
    grip -= normal.dot(grip) * normal;
    const double limit = friction_ * push;
    return push * normal + (grip.norm() > limit ? limit / grip.norm() : 1) * grip;
  }

  ContactPoint point_;
  WallTouch* touch_;
  double friction_;
  bool sticks_;
  double gap_;
  double rebound_;  // The gap that it is to have after the step, if it would close.
  Vector3 wallTravel_;
  Vector3 lastVelocity_;
  double compliance_ = 0;
  Vector3 impulse_ = Vector3::Zero();  // Times the step.
};

}  // namespace pm::dem
