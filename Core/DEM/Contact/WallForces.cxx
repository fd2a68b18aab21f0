#include "Core/DEM/Contact/WallForces.h"

namespace pm::dem {

WallForces::WallForces(const MovingWalls& walls, const ContactKernels& kernels)
    : walls_(walls), kernels_(kernels) {
  for (const MovingWall& moving : walls) {
    const Wall& wall = moving.given();
    Surface& surface = sides_.emplace_back().surface;
    surface.friction = wall.friction;
    surface.dampingRatio = dampingRatioFor(wall.restitution);
    surface.rollingFriction = wall.friction > 0 ? HUGE_VAL : 0;
    surface.depth = HUGE_VAL;
    surface.sticky = wall.sticky;
  }
}

void WallForces::followWalls() {
  for (std::size_t i = 0; i < walls_.size(); ++i) {
    const MovingWall& wall = walls_[i];
    sides_[i].pivot = wall.pivot();
    sides_[i].velocity = wall.velocityAt(wall.pivot());
    sides_[i].spin = wall.spin();
  }
}

ShownContact WallForces::contactAt(WallTouch& touch, double step, const Spheres& spheres,
                                   const Liquid& liquid) const {
  const Sphere& sphere = spheres[touch.sphere];
  const Surface& own = spheres.surfaces[sphere.surface];
  if (own.isStoppedByWalls) {
    return {touch.sphere, -1, touch.normal, sphere.radius, 0, 0, {Vector3(touch.memory.shear.at)}};
  }
  const WallContact& side = sides_[touch.wall];
  law::Reaction<double> reaction = side.respond(touch, sphere, own, step);
  if (sphere.role == Role::Drop) {
    const auto [pressure, spring] = liquid.wallPressure(sphere, touch);
    Vector3::Map(reaction.force.at) += pressure * touch.normal;
    reaction.spring += spring;
    law::addFilmDrag(filmDashpot(sphere, own, touch.gap), side.surface.friction,
                     side.surface.sticky, side.encounterAt(touch, sphere), reaction);
  }
  const double overlap = sphere.radius - touch.gap - std::max(touch.memory.forgiven, 0.0);
  return {touch.sphere,     -1, touch.normal, sphere.radius, 0, overlap / sphere.radius,
          forceOf(reaction)};
}

WallJoint WallForces::unitJointOf(const Surface& own, int wall) const {
  const law::Joint<double> joint = jointOf(mix(own, sides_[wall].surface), 1, 1, 1);
  const bool isFlat = own.depth > 0;
  return {{joint[law::Hertz], isFlat ? 0 : joint[law::Linear], isFlat ? joint[law::Linear] : 0,
           joint[law::ShearRatio]},
          {joint[law::Friction], joint[law::RollingFriction], joint[law::DampingRatio], 0}};
}

void WallForces::addLoads(std::vector<WallTouch>& touches, double step, Spheres& spheres,
                          const Liquid& liquid, std::vector<WallLoad>& wallLoads) const {
  static_assert(sizeof(WallTouch) == sizeof(PlainTouch) &&
                offsetof(WallTouch, memory) == offsetof(PlainTouch, memory));
  struct Batch {
    std::vector<WallPress> presses;
    int surface;
    WallJoint joint;
  };
  thread_local std::vector<Batch> scratch;
  std::vector<Batch>& batches = scratch;
  batches.resize(std::max(batches.size(), walls_.size()));
  for (Batch& batch : batches) {
    batch.presses.clear();
    batch.surface = -1;
  }
  for (WallTouch& touch : touches) {
    const Sphere& sphere = spheres[touch.sphere];
    if (sphere.turns() && !sides_[touch.wall].surface.sticky) {
      Batch& batch = batches[touch.wall];
      if (batch.surface != sphere.surface) {
        batch.surface = sphere.surface;
        batch.joint = unitJointOf(spheres.surfaces[sphere.surface], touch.wall);
      }
      batch.presses.push_back({batch.joint, reinterpret_cast<PlainTouch*>(&touch)});
      continue;
    }
    const ShownContact contact = contactAt(touch, step, spheres, liquid);
    WallLoad load = sides_[touch.wall].loadOf(contact.force, touch, sphere);
    if (spheres.surfaces[sphere.surface].isStoppedByWalls) {
      // Its constraint has acted already, and has counted its work.
      load.power = load.lossyPower = 0;
    } else {
      spheres.loads[touch.sphere].add(sphere, contact.force, contact.normal, contact.firstLever);
    }
    wallLoads[touch.wall].add(load);
  }
  for (std::size_t wall = 0; wall < walls_.size(); ++wall) {
    if (const std::vector<WallPress>& presses = batches[wall].presses; !presses.empty()) {
      WallTask task{static_cast<int>(presses.size()),
                    presses.data(),
                    plain(spheres.all.data()),
                    plain(spheres.loads.data()),
                    {},
                    {},
                    {},
                    step};
      Vector3::Map(task.pivot) = sides_[wall].pivot;
      Vector3::Map(task.velocity) = sides_[wall].velocity;
      Vector3::Map(task.spin) = sides_[wall].spin;
      const WallTotals totals = kernels_.addWallLoads(task);
      wallLoads[wall].add(
          {Vector3(totals.force), Vector3(totals.torque), totals.power, totals.lossyPower});
    }
  }
}

}  // namespace pm::dem
