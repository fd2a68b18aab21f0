#include "Core/DEM/Population.h"

namespace pm::dem {
namespace {

// In spacings: sites that cannot part, and start this close, are left to their bonds.
constexpr double joinedDistance = 1.6;

}  // namespace

Population::Population(const Model& model, Scene& scene, const KernelSet& kernels, double drag,
                       int threads)
    : crowd(model, kernels.contact, scene.surfaces.all(), scene.network.particles.count(),
            [this](int a, int b) { return areJoined(a, b); }),
      clumps(scene, model.gravity),
      lattices(scene.has(Role::Site)
                   ? std::make_unique<Lattices>(model, scene, kernels.dem, drag, threads)
                   : nullptr),
      model_(model),
      scene_(scene),
      presence_(scene.network.particles.count()) {
  for (const std::vector<int>& tie : scene.constraints.ties) {
    for (const int id : tie) {
      ties_[id] = &tie;
    }
  }
  std::size_t colliding = 0;
  for (const Part& part : scene.parts) {
    colliding += part.copies * (part.surfaces.size() -
                                std::count(part.surfaces.begin(), part.surfaces.end(), -1));
  }
  crowd.reserve(colliding);
  for (int body = 0; body < static_cast<int>(scene.parts.size()); ++body) {
    Part& part = scene.parts[body];
    if (part.isInserted) {
      inserters_.emplace_back(model, scene, body);
    } else if (!model.start) {
      start(body, 0, {part.centre, Matrix3::Identity()}, 0);
      part.velocities.resize(3, 0);
    }
  }
  if (model.start) {
    resume(*model.start);
  }
  crowd.setInward(std::move(scene.inward));
  if (lattices) {
    const auto energyOfSites = [&] {
      double energy = 0;
      for (int id = 0; id < scene.network.siteEnd(); ++id) {
        energy += scene.network.particles.masses[id] * lattices->velocity(id).squaredNorm() / 2;
      }
      return energy;
    };
    traffic_.energy -= energyOfSites();
    lattices->obeyConstraints();
    traffic_.energy += energyOfSites();
  }
}

bool Population::areJoined(int a, int b) const {
  const Network& network = scene_.network;
  const Particles& particles = network.particles;
  bool isBonded = false;
  bool hasParted = false;
  network.forEachBond(a, [&](int bond, int other) {
    isBonded = isBonded || other == b;
    hasParted = hasParted || (other == b && network.bonds[bond].stiffness == 0);
  });
  const double restDistance = (particles.restPositions[a] - particles.restPositions[b]).norm();
  return !hasParted && (isBonded || restDistance < joinedDistance * scene_.partOf(a).spacing);
}

Sphere Population::sphereOf(int id) const {
  const Particles& particles = scene_.network.particles;
  const Part& part = scene_.partOf(id);
  const int index = (id - part.firstId) % part.size;
  const bool isOfPiece = part.role == Role::Site || part.role == Role::Member;
  const double share = part.role == Role::Site
                           ? std::pow(2 * particles.radii[id] / part.spacing, model_.dimension)
                           : 1;
  return {particles.restPositions[id],
          Vector3::Zero(),
          Vector3::Zero(),
          scene_.contactRadius(id),
          1 / particles.masses[id],
          static_cast<float>(1 / std::min(share, 1.0)),
          HUGE_VALF,
          id,
          isOfPiece ? part.firstPiece + (id - index - part.firstId) : -1,
          part.surfaces[index],
          part.role};
}

void Population::start(int body, int copy, const Placement& placement, double lastStep) {
  const Part& part = scene_.parts[body];
  const Body& source = model_.bodies[body];
  const Particles& particles = scene_.network.particles;
  const int firstId = part.firstId + copy * part.size;
  // Velocities are kept half a step behind.
  const Vector3 lag = lastStep / 2 * model_.gravity;
  if (part.role == Role::Member) {
    const auto masses = Eigen::VectorXd::Map(&particles.masses[firstId], part.size);
    const Vector3 velocity = part.velocities * masses / masses.sum();
    clumps.start(firstId, placement.centre, placement.turn, velocity - lag, source.angularVelocity);
    const Clump& clump = clumps.of(firstId);
    traffic_.energy +=
        (clump.mass * velocity.squaredNorm() + clump.spin.dot(clump.angularMomentum)) / 2;
  }
  const bool followsBody = part.isInserted && source.fields.count("Velocity") == 0;
  for (int id = firstId; id < firstId + part.size; ++id) {
    presence_[id] = 1;
    Sphere sphere = sphereOf(id);
    if (part.role == Role::Member) {
      clumps.carry(sphere);
    } else {
      sphere.velocity =
          followsBody ? Vector3(source.velocity +
                                source.angularVelocity.cross(sphere.position - placement.centre))
                      : Vector3(part.velocities.col(id - firstId));
      sphere.velocity.z() *= model_.dimension - 2;
      sphere.spin = part.role == Role::Grain ? source.angularVelocity : Vector3::Zero();
      traffic_.energy += (particles.masses[id] * sphere.velocity.squaredNorm() +
                          inertiaOf(sphere) * sphere.spin.squaredNorm()) /
                         2;
      sphere.velocity -= lag;
    }
    if (part.role == Role::Site) {
      lattices->start(id, sphere.velocity);
    }
    if (sphere.surface >= 0) {
      crowd.add(sphere);
    }
  }
}

std::optional<Vector3> Population::positionOf(int id) const {
  if (crowd.slotOf(id) >= 0) {
    return crowd.spheres()[crowd.slotOf(id)].position;
  }
  if (isPresent(id) && scene_.partOf(id).role == Role::Site) {
    return lattices->position(id);
  }
  return std::nullopt;
}

void Population::insert(double time, double lastStep) {
  Particles& particles = scene_.network.particles;
  for (Inserter& inserter : inserters_) {
    if (inserter.waiting(time) == 0) {
      continue;
    }
    Occupancy room = inserter.emptyRoom();
    for (int id = 0; id < particles.count(); ++id) {
      if (const std::optional<Vector3> position = positionOf(id)) {
        room.add({*position, roomOf(scene_, id)});
      }
    }
    const Part& part = scene_.parts[inserter.body()];
    while (inserter.waiting(time) > 0) {
      const int copy = inserter.inserted();
      const std::optional<Placement> placement = inserter.place(room, crowd.walls(), time);
      if (!placement) {
        break;
      }
      for (int i = 0; i < part.size; ++i) {
        particles.restPositions[part.firstId + copy * part.size + i] =
            inserter.positionOf(i, copy, *placement);
      }
      start(inserter.body(), copy, *placement, lastStep);
    }
  }
}

// Marks them as gone, which also ends the search.
std::vector<int> Population::fragmentAround(int id) {
  std::vector<int> found;
  const auto reach = [&](int other) {
    if (std::exchange(presence_[other], 0) != 0) {
      found.push_back(other);
    }
  };
  reach(id);
  const Network& network = scene_.network;
  for (std::size_t next = 0; next < found.size();) {
    const int site = found[next++];
    network.forEachBond(site, [&](int bond, int other) {
      if (network.bonds[bond].stiffness > 0) {
        reach(other);
      }
    });
    if (const auto tie = ties_.find(site); tie != ties_.end()) {
      std::for_each(tie->second->begin(), tie->second->end(), reach);
    }
  }
  return found;
}

void Population::remove(int id, double lastStep) {
  const Particles& particles = scene_.network.particles;
  const auto carryOff = [&](double mass, const Vector3& fall, const Vector3& velocity,
                            double inner) {
    const Vector3 now = velocity + lastStep / 2 * model_.gravity;
    traffic_.removedMass += mass;
    traffic_.energy -= mass * (now.squaredNorm() / 2 - model_.gravity.dot(fall)) + inner;
  };
  ++traffic_.removed;
  const Sphere& sphere = crowd.spheres()[crowd.slotOf(id)];
  if (sphere.role == Role::Site) {
    const std::vector<int> sites = fragmentAround(id);
    const BondProbe probe = lattices->probe();
    for (const int site : sites) {
      carryOff(particles.masses[site], lattices->position(site) - particles.restPositions[site],
               lattices->velocity(site), probe.energyOf(site));
    }
    for (const int site : sites) {
      lattices->stop(site);
      crowd.drop(site);
    }
  } else if (sphere.role == Role::Member) {
    const Clump& clump = clumps.of(id);
    carryOff(clump.mass, clump.centre - clump.restCentre, clump.velocity,
             clump.spin.dot(clump.angularMomentum) / 2);
    for (int member = clump.firstId; member < clump.firstId + clump.size; ++member) {
      presence_[member] = 0;
      crowd.drop(member);
    }
    clumps.stop(id);
  } else {
    carryOff(particles.masses[id], sphere.position - particles.restPositions[id], sphere.velocity,
             inertiaOf(sphere) * sphere.spin.squaredNorm() / 2);
    presence_[id] = 0;
    crowd.drop(id);
  }
}

void Population::drain(double lastStep) {
  for (const int id : crowd.leaving()) {
    if (crowd.slotOf(id) >= 0) {
      remove(id, lastStep);
    }
  }
}

void Population::releaseFallen(double time, double lastStep) {
  const double gravity = model_.gravity.norm();
  if (gravity == 0 || model_.walls.empty()) {
    return;
  }
  const Vector3 down = model_.gravity / gravity;
  Box bounds;
  double lowest = -HUGE_VAL;
  const auto include = [&](const Vector3& point) {
    bounds.extend(point);
    lowest = std::max(lowest, down.dot(point));
  };
  for (const WallMesh& mesh : crowd.walls()) {
    const auto corners = mesh.cornersAt(time);
    std::for_each(corners.begin(), corners.end(), include);
  }
  for (const Sphere& sphere : crowd.spheres().all) {
    if (sphere.id >= 0 && !scene_.partOf(sphere.id).isFree) {
      include(sphere.position);
    }
  }
  const double margin = bounds.diagonal().norm() / 2;
  for (const Sphere& sphere : crowd.spheres().all) {
    if (sphere.id < 0 || down.dot(sphere.position) < lowest + margin + sphere.radius ||
        down.dot(sphere.velocity) < std::sqrt(gravity * margin)) {
      continue;
    }
    if (sphere.role == Role::Grain || sphere.role == Role::Drop) {
      flights_.push_back({sphere, time});
      flights_.back().sphere.velocity += lastStep / 2 * model_.gravity;
    }
    crowd.drop(sphere.id);
  }
}

void Population::transferState(Archive& archive) {
  archive(traffic_);
  archive(presence_);
  archive(flights_);
  for (Inserter& inserter : inserters_) {
    inserter.transferState(archive);
  }
  if (!inserters_.empty()) {
    archive(scene_.network.particles.restPositions);
  }
  crowd.transferState(archive);
  clumps.transferState(archive);
  if (lattices) {
    lattices->transferState(archive);
  }
}

}  // namespace pm::dem
