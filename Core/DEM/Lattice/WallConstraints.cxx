#include "Core/DEM/Lattice/WallConstraints.h"

#include <deque>
#include <utility>

#include "Core/DEM/Lattice/Lattices.h"
#include "Core/DEM/Lattice/SurfaceSites.h"

namespace pm::dem {
namespace {

// Jacobi sweeps, whose result depends neither on the threads nor on the ranks. Each starts from no
// force, which is stable: what they leave acts as a very stiff spring and dashpot.
constexpr int sweeps = 4;
// In radii: a surface is stopped this far from a wall, and takes part from twice as far.
constexpr double touchingGap = 0.02;

// A site that stands out of the surface does not pass the wall either, so the surface is stopped
// this much sooner. The load still acts on the material, and if this followed each tilt of the
// site, which lies `beside` that, it would feed back and diverge. So it has play, and never grows
// once it has pushed.
double standOffOf(const WallTouch& touch, double standOut, double beside, double radius) {
  const double play = touchingGap * beside;
  const double wanted = touch.memory.forgiven < 0
                            ? standOut + play
                            : std::min(touch.standOff, standOut + 3 * play + touchingGap * radius);
  return std::max(wanted, 0.0);
}

// In radii: how far a chip is moved out of a wall in a step, beside its rebound.
constexpr double chipRecovery = 1e-3;

}  // namespace

WallConstraints::WallConstraints(Lattices& lattices, const Scene& scene)
    : lattices_(lattices), scene_(scene), crowding_(scene.network.siteEnd()) {}

WallConstraints::ContactPoint WallConstraints::contactPointOf(int site, double radius,
                                                              const Vector3& normal) const {
  const Network& network = scene_.network;
  ContactPoint point{site, {{{site, 1}}}, 1, radius};
  if (network.isDamaged[site] != 0) {
    return point;
  }
  const double spacing = scene_.partOf(site).spacing;
  const int dimension = lattices_.model_.dimension;
  // The sphere deforms with the material, into an ellipsoid. This is Fᵀn.
  Vector3 pulledBack = Vector3::Zero();
  for (int axis = 0; axis < dimension; ++axis) {
    forWeightsAt(network, site, spacing, dimension, spacing * Vector3::Unit(axis),
                 [&](int other, double weight) {
                   pulledBack[axis] +=
                       weight / spacing *
                       normal.dot(lattices_.position(other) - lattices_.position(site));
                 });
  }
  point.depth = pulledBack.isZero(0) ? radius : radius * pulledBack.norm();
  const Vector3 offset =
      Vector3(network.graph().restOffset(site).at) - radius * pulledBack.normalized();
  point.standOut = offset.dot(pulledBack.normalized());
  forWeightsAt(network, site, spacing, dimension, offset, [&](int other, double weight) {
    if (point.shareCount < static_cast<int>(point.shares.size())) {
      point.shares[point.shareCount++] = {other, weight};
      point.shares[0].weight -= weight;
    }
  });
  return point;
}

Vector3 WallConstraints::velocityOf(const ContactPoint& point) const {
  Vector3 velocity = Vector3::Zero();
  for (const Share& share : point) {
    velocity += share.weight * lattices_.velocity(share.particle);
  }
  return velocity;
}

void WallConstraints::prepare(ContactSystem& contacts, const Stride& stride) {
  constexpr int touchesInTask = 32;
  std::vector<WallTouch*> touches;
  contacts.forEachStoppedTouch(
      [&](WallTouch& touch, const Sphere& /*sphere*/) { touches.push_back(&touch); });
  const int count = static_cast<int>(touches.size());
  constraints_.resize(count);
  parallelForEach<touchesInTask>(count, stride.threads, [&](int i) {
    constraints_[i] = constraintAt(*touches[i], contacts, stride);
  });
}

WallConstraints::Constraint WallConstraints::constraintAt(WallTouch& touch,
                                                          const ContactSystem& contacts,
                                                          const Stride& stride) const {
  const Network& network = scene_.network;
  const Sphere& sphere = contacts.spheres()[touch.sphere];
  const Surface& own = contacts.spheres().surfaces[sphere.surface];
  const Wall& wall = contacts.walls()[touch.wall].wall;
  ContactPoint point = contactPointOf(sphere.id, sphere.radius, touch.normal);
  law::Memory<double>& memory = touch.memory;
  const double standOut =
      touch.normal.dot(sphere.position - lattices_.position(sphere.id)) - point.depth;
  const Vector3 beside = touch.normal.cross(sphere.position - lattices_.position(sphere.id));
  touch.standOff =
      standOffOf(touch, std::max(standOut, point.standOut), beside.norm(), sphere.radius);
  // A site that has used up the play is stopped itself.
  const double ownStandOff = standOut - touchingGap / 2 * sphere.radius;
  if (ownStandOff > touch.standOff) {
    point = {sphere.id, {{{sphere.id, 1}}}, 1, point.depth};
  }
  double gap =
      touch.gap - point.depth - std::max(touch.standOff, ownStandOff) - touchingGap * sphere.radius;
  // An overlap that was there from the start carries no force, nor does that which comes as a
  // damaged site's sphere turns round again. `closing` notes the damage.
  const double isDamaged = network.isDamaged[sphere.id] != 0 ? 1 : 0;
  if (std::exchange(memory.closing, isDamaged) != isDamaged && stride.number > 0) {
    const double most = std::max(memory.forgiven, 0.0) + std::max(-standOut, 0.0);
    memory.forgiven = gap < 0 ? std::min(-gap, most) : std::min(memory.forgiven, 0.0);
  } else if (gap < 0 && (memory.forgiven < 0 || stride.number == 0)) {
    memory.forgiven = -gap;
  }
  gap += std::max(memory.forgiven, 0.0);
  memory.shear = {};

  // What is forgiven does not let a damaged site through, which does not turn with the wall.
  const double height = touch.gap - point.depth - standOut;
  const double fall = std::max(height - touchingGap / 2 * sphere.radius, 0.0);
  const bool isLowest = isDamaged > 0 && fall < gap + touchingGap * sphere.radius;
  gap = isDamaged > 0 ? std::min(gap, fall) : gap;

  const Vector3 wallTravel = contacts.travelOfWall(
      touch.wall, isLowest ? Vector3(lattices_.position(sphere.id) - height * touch.normal)
                           : Vector3(sphere.position - touch.gap * touch.normal));
  const Vector3 velocity = velocityOf(point);
  // A bonded site rebounds with its body; a chip by its restitution.
  bool isChip = isDamaged > 0;
  if (isChip) {
    network.forEachBond(sphere.id, [&](int bond, int /*other*/) {
      isChip = isChip && network.bonds[bond].stiffness == 0;
    });
  }
  const double restitution =
      isChip ? std::min(restitutionFor(own.dampingRatio), wall.restitution) : 0;
  const double approach = touch.normal.dot(wallTravel - stride.size * velocity);
  // One that was found late, far from its sphere, must not be thrown back faster than it came.
  if (isChip) {
    gap = std::max(gap, -restitution * std::max(approach, 0.0) - chipRecovery * sphere.radius);
  }
  return {point,
          &touch,
          wall.sticky ? HUGE_VAL : std::min(own.friction, wall.friction),
          wall.sticky && memory.forgiven >= 0,
          gap,
          restitution > 0 && approach > gap ? std::max(gap + restitution * approach, 0.0) : 0,
          wallTravel,
          velocity};
}

template <class Apply>
void WallConstraints::spread(const std::vector<std::pair<const ContactPoint*, Vector3>>& values,
                             bool bySize, const Apply& apply) const {
  struct Record {
    int globalId;
    Vector3 value;
  };
  const GlobalIds& globalIds = scene_.globalIds;
  const auto forShares = [&](const auto& isWanted, const auto& use) {
    for (const auto& [point, value] : values) {
      for (const Share& share : *point) {
        if (isWanted(point->site)) {
          use(share.particle, Vector3((bySize ? std::abs(share.weight) : share.weight) * value));
        }
      }
    }
  };
  forShares([](int /*site*/) { return true; }, apply);
  lattices_.margin_.swap(
      [&](const Halo::Border& border, Buffer& buffer) {
        forShares(
            [&](int site) {
              return std::binary_search(border.sent.begin(), border.sent.end(), site);
            },
            [&](int site, const Vector3& value) {
              buffer.put(Record{globalIds.idOf(site), value});
            });
      },
      [&](const Halo::Border& /*border*/, Buffer& buffer, int /*rank*/) {
        while (buffer.hasMore()) {
          const auto record = buffer.take<Record>();
          if (const int site = globalIds.indexOf(record.globalId); site >= 0) {
            apply(site, record.value);
          }
        }
      });
}

Vector3 WallConstraints::impulseFor(const Constraint& constraint, double step) const {
  const Vector3& normal = constraint.touch->normal;
  const Vector3 travel = step * velocityOf(constraint.point) - constraint.wallTravel;
  const Vector3 slip = Vector3(constraint.touch->memory.rolling.at) + travel;
  if (constraint.sticks) {
    return constraint.impulse - slip / constraint.compliance;
  }
  const double gap = constraint.gap + normal.dot(travel) - constraint.rebound;
  const double push = normal.dot(constraint.impulse) - gap / constraint.compliance;
  if (push <= 0) {
    return Vector3::Zero();
  }
  Vector3 grip = constraint.impulse - slip / constraint.compliance;
  grip -= normal.dot(grip) * normal;
  const double limit = constraint.friction * push;
  return push * normal + (grip.norm() > limit ? limit / grip.norm() : 1) * grip;
}

void WallConstraints::enforce(const Stride& stride, double kick, Work& work) {
  if (!scene_.globalIds.ranks().any(!constraints_.empty())) {
    return;
  }
  lattices_.refresh(lattices_.nearMargin_, true);
  const std::vector<double>& masses = scene_.network.particles.masses;
  const auto isApart = [&](const Constraint& constraint) {
    const Vector3 travel = stride.size * velocityOf(constraint.point) - constraint.wallTravel;
    const bool apart = !constraint.sticks && constraint.gap + constraint.touch->normal.dot(travel) >
                                                 touchingGap * constraint.point.depth;
    if (apart) {
      constraint.touch->memory.rolling = {};
    }
    return apart;
  };
  constraints_.erase(std::remove_if(constraints_.begin(), constraints_.end(), isApart),
                     constraints_.end());

  // Points that share a site share its mass, so that together they do not overshoot.
  std::vector<std::pair<const ContactPoint*, Vector3>> values;
  for (const Constraint& constraint : constraints_) {
    values.emplace_back(&constraint.point, Vector3::UnitX());
  }
  crowding_.clear();
  spread(values, true, [&](int site, const Vector3& value) { crowding_.add(site, value); });
  for (Constraint& constraint : constraints_) {
    for (const auto& [site, weight] : constraint.point) {
      constraint.compliance += std::abs(weight) * crowding_.on(site).x() / masses[site];
    }
  }

  for (int sweep = 0; sweep < sweeps; ++sweep) {
    for (std::size_t i = 0; i < constraints_.size(); ++i) {
      const Vector3 impulse = impulseFor(constraints_[i], stride.size);
      values[i].second = impulse - std::exchange(constraints_[i].impulse, impulse);
    }
    spread(values, false, [&](int site, const Vector3& impulse) {
      lattices_.deflect(site, impulse / (stride.size * masses[site]), stride, work);
    });
  }

  for (const Constraint& constraint : constraints_) {
    law::Memory<double>& memory = constraint.touch->memory;
    const Vector3& normal = constraint.touch->normal;
    const Vector3 force = constraint.impulse / (stride.size * kick);
    const Vector3 velocity = velocityOf(constraint.point);
    Vector3 slip = Vector3(memory.rolling.at) + stride.size * velocity - constraint.wallTravel;
    if (!constraint.sticks) {
      const double push = normal.dot(force);
      const bool grips =
          push > 0 && force.cross(normal).norm() < 0.999 * constraint.friction * push;
      slip = grips ? Vector3(slip - normal.dot(slip) * normal) : Vector3::Zero();
      memory.forgiven = std::max(memory.forgiven, push > 0 ? 0.0 : -1.0);
    }
    Vector3::Map(memory.rolling.at) = slip;
    Vector3::Map(memory.shear.at) = force;
    const double given = stride.kick() * force.dot(constraint.wallTravel) / stride.size;
    work.external += given;
    work.dissipated += given - stride.kick() * force.dot(constraint.lastVelocity + velocity) / 2;
  }
}

void WallConstraints::addForces(const ContactSystem& contacts, SiteForces& forces) const {
  std::deque<ContactPoint> points;
  std::vector<std::pair<const ContactPoint*, Vector3>> values;
  contacts.forEachStoppedTouch([&](const WallTouch& touch, const Sphere& sphere) {
    values.emplace_back(
        &points.emplace_back(contactPointOf(sphere.id, sphere.radius, touch.normal)),
        Vector3(touch.memory.shear.at));
  });
  spread(values, false, [&](int site, const Vector3& force) { forces.add(site, force); });
}

}  // namespace pm::dem
