// How particles leave a Population: by an outlet, or by falling past all walls.
#include "Core/DEM/Population.h"

namespace pm::dem {

// Those of this rank. It marks them as gone, which also ends the search.
std::vector<int> Population::fragmentAround(int publicId) {
  const Census& census = scene_.census;
  const Network& network = scene_.network;
  std::vector<int> found;
  Post post;
  const auto reach = [&](int id) {
    if (!census.owns(id)) {
      post[census.ownerOf(id)].put(census.idOf(id));
    } else if (std::exchange(presence_[id], 0) != 0) {
      found.push_back(id);
    }
  };
  if (census.homeOf(publicId) == census.ranks().rank()) {
    ++traffic_.removed;
    reach(census.indexOf(publicId));
  }
  for (std::size_t next = 0; census.ranks().any(next < found.size());) {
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
    for (auto& [rank, letter] : census.ranks().exchange(std::exchange(post, {}))) {
      while (letter.hasMore()) {
        reach(census.indexOf(letter.take<int>()));
      }
    }
  }
  return found;
}

void Population::carryOff(double mass, const Vector3& fall, const Vector3& velocity, double inner,
                          double lastStep) {
  const Vector3 now = velocity + lastStep / 2 * model_.gravity;
  traffic_.removedMass += mass;
  traffic_.energy -= mass * (now.squaredNorm() / 2 - model_.gravity.dot(fall)) + inner;
}

void Population::removeFragment(int publicId, double lastStep) {
  const Particles& particles = scene_.network.particles;
  const std::vector<int> sites = fragmentAround(publicId);
  const BondProbe probe = lattices->probe();
  for (const int site : sites) {
    carryOff(particles.masses[site], lattices->position(site) - particles.restPositions[site],
             lattices->velocity(site), probe.energyOf(site), lastStep);
  }
  for (const int site : sites) {
    lattices->stop(site);
    crowd.drop(site);
  }
}

void Population::removeLoose(int id, double lastStep) {
  const Particles& particles = scene_.network.particles;
  ++traffic_.removed;
  const Sphere& sphere = crowd.spheres()[crowd.slotOf(id)];
  if (sphere.role == Role::Member) {
    const Clump& clump = clumps.of(id);
    carryOff(clump.mass, clump.centre - clump.restCentre, clump.velocity,
             clump.spin.dot(clump.angularMomentum) / 2, lastStep);
    for (int member = clump.firstId; member < clump.firstId + clump.size; ++member) {
      crowd.drop(member);
    }
    guests.vacate(clump.firstId);
  } else {
    carryOff(particles.masses[id], sphere.position - particles.restPositions[id], sphere.velocity,
             inertiaOf(sphere) * sphere.spin.squaredNorm() / 2, lastStep);
    crowd.drop(id);
    guests.vacate(id);
  }
}

void Population::drain(double lastStep) {
  for (;;) {
    double firstSite = HUGE_VAL;
    for (const int id : crowd.leaving()) {
      if (crowd.slotOf(id) >= 0 && scene_.partOf(id).role == Role::Site) {
        firstSite = std::min<double>(firstSite, scene_.publicId(id));
      } else if (crowd.slotOf(id) >= 0) {
        removeLoose(id, lastStep);
      }
    }
    firstSite = scene_.census.ranks().least(firstSite);
    if (std::isinf(firstSite)) {
      return;
    }
    removeFragment(static_cast<int>(firstSite), lastStep);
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
  bounds = scene_.census.ranks().around(bounds);
  lowest = scene_.census.ranks().largest(lowest);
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

}  // namespace pm::dem
