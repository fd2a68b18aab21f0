// How particles leave a ParticleSet: by an outlet, or by falling past all walls.
#include <utility>

#include "Core/DEM/ParticleSet.h"

namespace pm::dem {

// Those of this rank. It marks them as gone, which also ends the search.
std::vector<int> ParticleSet::fragmentAround(int globalId) {
  const GlobalIds& globalIds = scene_.globalIds;
  const Network& network = scene_.network;
  std::vector<int> found;
  Mailbox mailbox;
  const auto reach = [&](int id) {
    if (!globalIds.owns(id)) {
      mailbox[globalIds.ownerOf(id)].put(globalIds.idOf(id));
    } else if (std::exchange(presence_[id], 0) != 0) {
      found.push_back(id);
    }
  };
  if (globalIds.homeOf(globalId) == globalIds.ranks().rank()) {
    ++throughput_.removed;
    reach(globalIds.indexOf(globalId));
  }
  for (std::size_t next = 0; globalIds.ranks().any(next < found.size());) {
    while (next < found.size()) {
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
    for (auto& [rank, buffer] : globalIds.ranks().exchange(std::exchange(mailbox, {}))) {
      while (buffer.hasMore()) {
        reach(globalIds.indexOf(buffer.take<int>()));
      }
    }
  }
  return found;
}

void ParticleSet::carryOff(double mass, const Vector3& fall, const Vector3& velocity, double inner,
                           double lastStep) {
  const Vector3 now = velocity + lastStep / 2 * model_.gravity;
  throughput_.removedMass += mass;
  throughput_.energy -= mass * (now.squaredNorm() / 2 - model_.gravity.dot(fall)) + inner;
}

void ParticleSet::removeFragment(int globalId, double lastStep) {
  const Particles& particles = scene_.network.particles;
  const std::vector<int> sites = fragmentAround(globalId);
  const BondProbe probe = lattices->probe();
  for (const int site : sites) {
    carryOff(particles.masses[site], lattices->position(site) - particles.restPositions[site],
             lattices->velocity(site), probe.energyOf(site), lastStep);
  }
  for (const int site : sites) {
    lattices->stop(site);
    contactSystem.drop(site);
  }
}

void ParticleSet::removeLoose(int id, double lastStep) {
  const Particles& particles = scene_.network.particles;
  ++throughput_.removed;
  const Sphere& sphere = contactSystem.spheres()[contactSystem.slotOf(id)];
  if (sphere.role == Role::Member) {
    const Clump& clump = clumps.of(id);
    carryOff(clump.mass, clump.centre - clump.restCentre, clump.velocity,
             clump.spin.dot(clump.angularMomentum) / 2, lastStep);
    for (int member = clump.firstId; member < clump.firstId + clump.size; ++member) {
      contactSystem.drop(member);
    }
    migration.vacate(clump.firstId);
  } else {
    carryOff(particles.masses[id], sphere.position - particles.restPositions[id], sphere.velocity,
             inertiaOf(sphere) * sphere.spin.squaredNorm() / 2, lastStep);
    contactSystem.drop(id);
    migration.vacate(id);
  }
}

void ParticleSet::drain(double lastStep) {
  for (;;) {
    double firstSite = HUGE_VAL;
    for (const int id : contactSystem.leaving()) {
      if (contactSystem.slotOf(id) >= 0 && scene_.partOf(id).role == Role::Site) {
        firstSite = std::min<double>(firstSite, scene_.globalId(id));
      } else if (contactSystem.slotOf(id) >= 0) {
        removeLoose(id, lastStep);
      }
    }
    firstSite = scene_.globalIds.ranks().least(firstSite);
    if (std::isinf(firstSite)) {
      return;
    }
    removeFragment(static_cast<int>(firstSite), lastStep);
  }
}

void ParticleSet::releaseFallen(double time, double lastStep, const SphereFetcher& fetch) {
  const double gravity = model_.gravity.norm();
  if (gravity == 0 || model_.walls.empty() || model_.domain) {
    return;
  }
  const Vector3 down = model_.gravity / gravity;
  Box bounds;
  double lowest = -HUGE_VAL;
  const auto include = [&](const Vector3& point) {
    bounds.extend(point);
    lowest = std::max(lowest, down.dot(point));
  };
  for (const WallMesh& mesh : contactSystem.walls()) {
    const auto corners = mesh.corners();
    std::for_each(corners.begin(), corners.end(), include);
  }
  const bool areAllFree = std::all_of(scene_.parts.begin(), scene_.parts.end(),
                                      [](const Part& part) { return part.isFree; });
  if (!areAllFree) {
    fetch(SphereRegion::below(down, -HUGE_VAL));
  }
  for (int slot = 0; slot < contactSystem.spheres().count() && !areAllFree; ++slot) {
    if (const Sphere& sphere = contactSystem.spheres()[slot];
        sphere.id >= 0 && !scene_.partOf(sphere.id).isFree) {
      include(sphere.position);
    }
  }
  bounds = scene_.globalIds.ranks().around(bounds);
  lowest = scene_.globalIds.ranks().largest(lowest);
  const double margin = bounds.diagonal().norm() / 2;
  const auto slots = fetch(SphereRegion::below(down, lowest + margin));
  const int count = slots ? static_cast<int>(slots->size()) : contactSystem.spheres().count();
  for (int index = 0; index < count; ++index) {
    const Sphere& sphere = contactSystem.spheres()[slots ? (*slots)[index] : index];
    if (sphere.id < 0 || down.dot(sphere.position) < lowest + margin + sphere.radius ||
        down.dot(sphere.velocity) < std::sqrt(gravity * margin)) {
      continue;
    }
    if (sphere.role == Role::Grain || sphere.role == Role::Drop) {
      freeFalls_.push_back({sphere, time});
      freeFalls_.back().sphere.velocity += lastStep / 2 * model_.gravity;
    }
    contactSystem.drop(sphere.id);
  }
}

}  // namespace pm::dem
