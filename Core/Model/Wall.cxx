#include "Core/Model/Wall.h"

#include "Core/Model/Range.h"

namespace pm {

Eigen::Isometry3d Wall::poseAt(double time) const {
  if (path.topSpeed() > 0) {
    return path.poseAt(time);
  }
  const double elapsed = schedule.integral(time);
  return Eigen::Translation3d(pivot + velocity * elapsed) *
         Eigen::AngleAxisd(angularVelocity.norm() * elapsed, angularVelocity.normalized()) *
         Eigen::Translation3d(-pivot);
}

Vector3 Wall::velocityAt(const Vector3& point, double time) const {
  if (path.topSpeed() > 0) {
    const Path::Leg leg = path.legAt(time);
    return leg.velocity + leg.spin.cross(point);
  }
  const Vector3 arm = point - pivot - velocity * schedule.integral(time);
  return schedule.factor(time) * (velocity + angularVelocity.cross(arm));
}

Vector3 Wall::spinAt(double time) const {
  return path.topSpeed() > 0 ? path.legAt(time).spin : schedule.factor(time) * angularVelocity;
}

void check(const Wall& wall) {
  checkParameter("Friction", wall.friction, notNegative);
  checkParameter("Restitution", wall.restitution, zeroToOne);
  checkParameter("YoungsModulus", wall.youngsModulus, notNegative);
  checkParameter("PoissonsRatio", wall.poissonsRatio,
                 {-1, 0.5, "above -1 and below 0.5", Range::Open});
  checkParameter("RollingFriction", wall.rollingFriction.value_or(0),
                 {0, 10, "from 0 to 10, or -1 for the material's"});
  checkParameter("WearCoefficient", wall.wearCoefficient, notNegative);
  checkVector("Velocity", wall.velocity);
  checkVector("AngularVelocity", wall.angularVelocity);
  checkVector("SurfaceVelocity", wall.surfaceVelocity);
  checkParameter("StartTime", wall.startTime, notNegative);
  if (!(wall.endTime > wall.startTime)) {
    throw Error("EndTime is ", wall.endTime, ". It must be after the StartTime of ", wall.startTime,
                ", or 0 for a wall that stays.");
  }
  if (!wall.servo) {
    return;
  }
  checkParameter("TargetForce", wall.servo->force,
                 {positive.low, positive.high, "greater than 0, and acts along Direction"});
  checkParameter("MaximumSpeed", wall.servo->topSpeed, notNegative);
  if (!(wall.servo->direction.norm() > 0.5)) {
    throw Error("Direction is 0. Give the way in which the wall is to press.");
  }
  if (wall.outlet) {
    throw Error("An Outlet presses on nothing. Turn it off, or set Motion to Prescribed.");
  }
}

}  // namespace pm
