#include "Core/DEM/Contact/WallForces.h"

#include "Core/DEM/Contact/Interactions.h"

namespace pm::dem {
namespace {

// A constraint answers a change of the wall's speed within one step. A servo is stable if it
// reckons with more than the mass that is stopped.
constexpr double stoppedMasses = 2;

WallJoint unitJointOf(const Surface& pair) {
  const law::Joint<double> joint = jointOf(pair, 1, 1, 1);
  const bool isFlat = pair.depth > 0;
  return {{joint[law::Hertz], isFlat ? 0 : joint[law::Linear], isFlat ? joint[law::Linear] : 0,
           joint[law::ShearRatio]},
          {joint[law::Friction], joint[law::RollingFriction], joint[law::DampingRatio],
           joint[law::TwistingFriction]}};
}

void giveShare(WallTouch& touch, std::vector<FacetShare>& shares) {
  const auto known = static_cast<std::size_t>(touch.share);
  if (known >= shares.size() || shares[known].facet != touch.facet ||
      shares[known].wall != touch.wall) {
    touch.share = static_cast<int>(shares.size());
    shares.push_back({{}, 0, touch.wall, touch.facet});
  }
}

}  // namespace

WallForces::WallForces(const Model& model, const MovingWalls& walls, const ContactKernels& kernels)
    : walls_(walls), kernels_(kernels) {
  for (const MovingWall& moving : walls) {
    const Wall& wall = moving.given();
    sides_.emplace_back().surface = surfaceOf(wall, model.interactions);
    const bool adheres = largestSurfaceEnergy(model.interactions, wall.name) > 0;
    holds_.push_back(wall.sticky ? WallHold::Sticky
                     : adheres   ? WallHold::Adhesive
                                 : WallHold::None);
  }
}

void WallForces::followWalls() {
  for (std::size_t i = 0; i < walls_.size(); ++i) {
    const MovingWall& wall = walls_[i];
    sides_[i].pivot = wall.pivot();
    sides_[i].velocity = wall.velocityAt(wall.pivot());
    sides_[i].spin = wall.spin();
    sides_[i].belt = wall.beltVelocity();
  }
}

Surface WallForces::pairOf(const WallTouch& touch, const Spheres& spheres) const {
  return mix(spheres.surfaces[spheres[touch.sphere].surface], sides_[touch.wall].surface,
             spheres.surfaces.data());
}

ShownContact WallForces::contactAt(WallTouch& touch, double step, const Spheres& spheres,
                                   const Liquid& liquid) const {
  const Sphere& sphere = spheres[touch.sphere];
  const Surface& own = spheres.surfaces[sphere.surface];
  if (own.isStoppedByWalls) {
    return {touch.sphere, -1, touch.normal, sphere.radius, 0, 0, {Vector3(touch.memory.shear.at)},
            touch.wall};
  }
  const WallContact& side = sides_[touch.wall];
  law::Reaction<double> reaction = side.respond(touch, sphere, pairOf(touch, spheres), step);
  if (sphere.role == Role::Drop) {
    const auto [pressure, spring] = liquid.wallPressure(sphere, touch);
    Vector3::Map(reaction.force.at) += pressure * touch.normal;
    reaction.spring += spring;
    law::addFilmDrag(filmDashpot(sphere, own, touch.gap), side.surface.friction,
                     side.surface.sticky, side.encounterAt(touch, sphere), reaction);
  }
  const double overlap = sphere.radius - touch.gap - std::max(touch.memory.forgiven, 0.0);
  return {touch.sphere,      -1,        touch.normal, sphere.radius, 0, overlap / sphere.radius,
          forceOf(reaction), touch.wall};
}

void WallForces::addSingly(WallTouch& touch, double step, Spheres& spheres, const Liquid& liquid,
                           WallLoad& wallLoad, FacetShare& share) const {
  const Sphere& sphere = spheres[touch.sphere];
  const Surface& own = spheres.surfaces[sphere.surface];
  const WallContact& side = sides_[touch.wall];
  const ShownContact contact = contactAt(touch, step, spheres, liquid);
  const ContactForce& on = contact.force;
  WallLoad load = side.loadOf(on, touch, sphere);
  if (own.isStoppedByWalls) {
    // Its constraint has acted already, and has counted its work.
    load.power = load.lossyPower = 0;
    load.impedance = step > 0 ? stoppedMasses / (sphere.inverseMass * step) : 0;
  } else {
    spheres.loads[touch.sphere].add(sphere, on, contact.normal, contact.firstLever);
    const double ofPressure = sphere.role == Role::Drop
                                  ? linearStiffness(1 / own.compliance, sphere.radius, own.depth)
                                  : 0;
    load.impedance = step * (on.stiffness + 2 * ofPressure) + on.damping;
  }
  wallLoad.add(load);
  if (!on.force.isZero(0)) {
    Vector3::Map(share.impulse) -= step * on.force;
    share.loadedSliding +=
        step * side.loadedSliding(on.force, touch, sphere, pairOf(touch, spheres));
  }
}

void WallForces::addLoads(std::vector<WallTouch>& touches, double step, Spheres& spheres,
                          const Liquid& liquid, std::vector<WallLoad>& wallLoads,
                          std::vector<FacetShare>& shares) const {
  static_assert(sizeof(WallTouch) == sizeof(PlainTouch) &&
                offsetof(WallTouch, memory) == offsetof(PlainTouch, memory) &&
                offsetof(WallTouch, share) == offsetof(PlainTouch, share));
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
    giveShare(touch, shares);
    if (!sphere.turns() || holds_[touch.wall] != WallHold::None) {
      addSingly(touch, step, spheres, liquid, wallLoads[touch.wall], shares[touch.share]);
      continue;
    }
    Batch& batch = batches[touch.wall];
    if (batch.surface != sphere.surface) {
      batch.surface = sphere.surface;
      batch.joint = unitJointOf(pairOf(touch, spheres));
    }
    batch.presses.push_back({batch.joint, reinterpret_cast<PlainTouch*>(&touch)});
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
                    {},
                    step,
                    shares.data()};
      Vector3::Map(task.pivot) = sides_[wall].pivot;
      Vector3::Map(task.velocity) = sides_[wall].velocity;
      Vector3::Map(task.spin) = sides_[wall].spin;
      Vector3::Map(task.belt) = sides_[wall].belt;
      const WallTotals totals = kernels_.addWallLoads(task);
      wallLoads[wall].add({Vector3(totals.force), Vector3(totals.torque), totals.power,
                           totals.lossyPower, totals.impedance});
    }
  }
}

}  // namespace pm::dem
