#include "Core/DEM/Contact/WallForces.h"

namespace pm::dem {
namespace {

// A sphere that cannot turn takes its friction at the centre.
double leverOf(const Sphere& sphere) { return sphere.turns() ? sphere.radius : 0; }

Vec<double, 3> vecOf(const Vector3& vector) { return {vector.x(), vector.y(), vector.z()}; }

}  // namespace

WallForces::WallForces(const MovingWalls& walls, const ContactKernels& kernels)
    : walls_(walls), kernels_(kernels), motions_(walls.size()) {
  for (const MovingWall& moving : walls) {
    const Wall& wall = moving.given();
    Surface& surface = surfaces_.emplace_back();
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
    motions_[i] = {wall.pivot(), wall.velocityAt(wall.pivot()), wall.spin()};
  }
}

Vector3 WallForces::slipAt(const WallTouch& touch, const Sphere& sphere) const {
  const Vector3 arm = -leverOf(sphere) * touch.normal;
  return sphere.velocity + sphere.spin.cross(arm) -
         motions_[touch.wall].velocityAt(sphere.position + arm);
}

ShownContact WallForces::contactAt(WallTouch& touch, double step, const Spheres& spheres,
                                   const Liquid& liquid) const {
  const Sphere& sphere = spheres[touch.sphere];
  const Surface& own = spheres.surfaces[sphere.surface];
  if (own.isStoppedByWalls) {
    return {touch.sphere, -1, touch.normal, sphere.radius, 0, 0, {Vector3(touch.memory.shear.at)}};
  }
  const Surface pair = mix(own, surfaces_[touch.wall]);
  const law::Encounter<double> encounter{vecOf(touch.normal), vecOf(slipAt(touch, sphere)),
                                         vecOf(sphere.spin - motions_[touch.wall].spin),
                                         sphere.radius - touch.gap, 1 / sphere.inverseMass};
  law::Reaction<double> reaction{};
  if (encounter.overlap > 0 || (pair.sticky && touch.memory.forgiven >= 0)) {
    reaction = law::respond(jointOf(pair, sphere.radius, sphere.radius, sphere.softness),
                            pair.sticky, pair.rollingFriction > 0, encounter, step, touch.memory);
  } else {
    touch.memory = {};
  }
  if (sphere.role == Role::Drop) {
    const Surface& wall = surfaces_[touch.wall];
    const auto [pressure, spring] = liquid.wallPressure(sphere, touch);
    Vector3::Map(reaction.force.at) += pressure * touch.normal;
    reaction.spring += spring;
    law::addFilmDrag(filmDashpot(sphere, own, touch.gap), wall.friction, wall.sticky, encounter,
                     reaction);
  }
  const ContactForce force{
      Vector3(reaction.force.at), Vector3(reaction.torque.at), reaction.spring, reaction.energy,
      reaction.shearEnergy,       reaction.stiffness,          reaction.damping};
  const double overlap = encounter.overlap - std::max(touch.memory.forgiven, 0.0);
  return {touch.sphere, -1, touch.normal, sphere.radius, 0, overlap / sphere.radius, force};
}

WallLoad WallForces::loadOf(const ShownContact& contact, const WallTouch& touch,
                            const Sphere& sphere) const {
  const Motion& motion = motions_[touch.wall];
  const ContactForce& on = contact.force;
  const Vector3 place = sphere.position - leverOf(sphere) * touch.normal;
  const Vector3 velocity = motion.velocityAt(place);
  const double power = on.force.dot(velocity) + on.torque.dot(motion.spin);
  return {-on.force, -(place - motion.pivot).cross(on.force) - on.torque, power,
          power - on.spring * touch.normal.dot(velocity)};
}

WallJoint WallForces::unitJointOf(const Surface& own, int wall) const {
  const law::Joint<double> joint = jointOf(mix(own, surfaces_[wall]), 1, 1, 1);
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
    if (sphere.turns() && !surfaces_[touch.wall].sticky) {
      Batch& batch = batches[touch.wall];
      if (batch.surface != sphere.surface) {
        batch.surface = sphere.surface;
        batch.joint = unitJointOf(spheres.surfaces[sphere.surface], touch.wall);
      }
      batch.presses.push_back({batch.joint, reinterpret_cast<PlainTouch*>(&touch)});
      continue;
    }
    const ShownContact contact = contactAt(touch, step, spheres, liquid);
    WallLoad load = loadOf(contact, touch, sphere);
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
      Vector3::Map(task.pivot) = motions_[wall].pivot;
      Vector3::Map(task.velocity) = motions_[wall].velocity;
      Vector3::Map(task.spin) = motions_[wall].spin;
      const WallTotals totals = kernels_.addWallLoads(task);
      wallLoads[wall].add(
          {Vector3(totals.force), Vector3(totals.torque), totals.power, totals.lossyPower});
    }
  }
}

}  // namespace pm::dem
