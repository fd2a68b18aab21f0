#include "Core/DEM/Contact/ContactSystem.h"

#include <utility>

#include "Core/DEM/Contact/Interactions.h"

namespace pm::dem {
namespace {

// About two collisions long.
constexpr int stepsBetweenPrunings = 64;

}  // namespace

ContactSystem::ContactSystem(const Model& model, const MovingWalls& walls,
                             const ContactKernels& kernels, std::vector<Surface> surfaces,
                             int idCount, Names names)
    : kernels_(kernels),
      slots_(idCount, -1),
      names_(std::move(names)),
      pairs_(kernels),
      wallForces_(model, walls, kernels),
      touches_(walls, wallForces_.holds(), model.dimension),
      facetLoads_(touches_.meshes(), model.dimension, model.depth()),
      cell_(model.domain ? PeriodicCell(*model.domain) : PeriodicCell()),
      liquid_(model.dimension),
      wallLoads_(walls.size()) {
  spheres_.surfaces = withInteractions(std::move(surfaces), model);
  spheres_.dimension = model.dimension;
  wallAnchors_ = movingCorners();
}

void ContactSystem::add(const Sphere& sphere) {
  slots_[sphere.id] = spheres_.count();
  reserveTightly(spheres_.all, spheres_.all.size() + 1);
  spheres_.all.push_back(sphere);
  state_.velocities.include(sphere.velocity);
  state_.hasLiquid = state_.hasLiquid || sphere.role == Role::Drop;
  state_.hasFollowers = state_.hasFollowers || sphere.follows();
  ++state_.addedSinceListing;
  state_.isStale = true;
}

void ContactSystem::drop(int id) {
  if (slotOf(id) >= 0) {
    spheres_.all[slots_[id]].id = -1;
    slots_[id] = -1;
    state_.isStale = true;
  }
}

void ContactSystem::moveFreeIn(int chunk, const Stride& stride, const Vector3& gravity) {
  const int first = spheres_.chunks.first(chunk);
  const MoveTally moved = kernels_.move({spheres_.span(first, spheres_.chunks.end(chunk)),
                                         plain(&spheres_.loads[first]),
                                         anchors_[first].data(),
                                         {gravity.x(), gravity.y(), gravity.z()},
                                         squaredGyration(spheres_.dimension),
                                         stride.kick(),
                                         stride.size});
  const auto spread = [&](int k, double scale) {
    return Spread{scale * Vector3::Map(moved.lows[k]), scale * Vector3::Map(moved.highs[k]),
                  scale * scale * moved.largestSquared[k]};
  };
  Tally& tally = tallies_[chunk];
  tally.shifts = spread(0, 1);
  tally.velocities = spread(1, 1);
  tally.moves.include(spread(1, stride.size));
  tally.lossyPower += moved.lossyPower;
}

double ContactSystem::addUpMoves(const Stride& stride) {
  state_.shifts = state_.velocities = state_.moves = {};
  double power = 0;
  for (const Tally& tally : tallies_) {
    state_.shifts.include(tally.shifts);
    state_.velocities.include(tally.velocities);
    state_.moves.include(tally.moves);
    power += tally.lossyPower;
  }
  state_.cellTravel += stride.size * cell_.growth.norm();
  return power * stride.kick() / 2;
}

void ContactSystem::scaleVelocities(double factor) {
  for (Sphere& sphere : spheres_.all) {
    sphere.velocity *= factor;
    sphere.spin *= factor;
  }
  packAll(1);
}

void ContactSystem::resumeCell(const Box& bounds, const Vector3& strainRate) {
  for (int axis = 0; axis < 3; ++axis) {
    if (cell_.isPeriodic[axis]) {
      cell_.centre[axis] = bounds.center()[axis];
      cell_.size[axis] = bounds.sizes()[axis];
      cell_.growth[axis] = strainRate[axis] * cell_.size[axis];
    }
  }
}

void ContactSystem::setGrowth(const Vector3& growth, const std::function<void(Sphere&)>& change) {
  std::for_each(spheres_.all.begin(), spheres_.all.begin() + spheres_.chunks.slots, change);
  cell_.growth = growth;
}

void ContactSystem::packAll(int threads) {
  const std::size_t size = spheres_.all.size() + std::size(paddingSlots);
  reserveTightly(spheres_.packed, size);
  spheres_.packed.resize(size);
  const Chunks all(spheres_.count());
  parallelFor(all.count(), team(threads),
              [&](int chunk) { kernels_.pack(spheres_.span(all.first(chunk), all.end(chunk))); });
}

Points ContactSystem::movingCorners() const {
  Points corners;
  for (const WallMesh& mesh : walls()) {
    if (mesh.wall.moves()) {
      const auto own = mesh.corners();
      corners.insert(corners.end(), own.begin(), own.end());
    }
  }
  return corners;
}

ContactSystem::Spread ContactSystem::wallShifts() const {
  Spread shifts;
  auto anchor = wallAnchors_.begin();
  for (const WallMesh& mesh : walls()) {
    if (!mesh.wall.moves()) {
      shifts.include(Vector3::Zero());
      continue;
    }
    for (const Vector3& corner : mesh.corners()) {
      shifts.include(corner - *anchor++);
    }
  }
  return shifts;
}

double ContactSystem::slack() const {
  Spread shifts = wallShifts();
  shifts.include(state_.shifts);
  return hasSpheres_ ? state_.skin - shifts.width() - state_.cellTravel : HUGE_VAL;
}

ContactSystem::Spread ContactSystem::wallVelocities() const {
  Spread velocities;
  for (const WallMesh& mesh : walls()) {
    if (!mesh.wall.moves() || mesh.wall.path.topSpeed() > 0) {
      velocities.include(Vector3::Zero());
      continue;
    }
    // The schedule's peak, since a wall may start with a jump.
    const Wall& wall = mesh.wall;
    const Vector3 pivot = mesh.motion.pivot();
    for (const Vector3& corner : mesh.corners()) {
      velocities.include(mesh.motion.velocityAt(corner));
      velocities.include(mesh.motion.rate() * wall.schedule.peak() *
                         (wall.velocity + wall.angularVelocity.cross(corner - pivot)));
    }
  }
  return velocities;
}

double ContactSystem::speedOnPaths() const {
  double speed = 0;
  for (const WallMesh& mesh : walls()) {
    speed = std::max(speed, mesh.motion.rate() * mesh.wall.path.topSpeed() +
                                (mesh.wall.servo ? mesh.wall.servo->topSpeed : 0));
  }
  return speed;
}

double ContactSystem::relativeSpeed() const {
  Spread velocities = wallVelocities();
  velocities.include(state_.velocities);
  return velocities.width() + speedOnPaths() + cell_.growth.norm();
}

void ContactSystem::addForcesIn(int chunk, double step, const std::vector<float>& siteSteps) {
  Tally& tally = tallies_[chunk];

  if (state_.hasLiquid) {
    liquid_.addForces(chunk, spheres_);
  }
  tally.wallLoads.assign(wallLoads_.size(), {});
  wallForces_.addLoads(touches_.of(chunk), step, spheres_, liquid_, tally.wallLoads,
                       tally.facetShares);

  CriticalRate criticalRate;
  const auto include = [&](int slot) {
    const Sphere& sphere = spheres_[slot];
    const SphereLoad& load = spheres_.loads[slot];
    if (sphere.role == Role::Site) {
      criticalRate.includeSite(load.stiffness, load.damping, siteSteps[sphere.id], sphere.id);
    } else if (sphere.role != Role::Member) {
      criticalRate.include(load.stiffness, load.damping, sphere.id);
    }
  };
  if (state_.hasFollowers || state_.hasLiquid) {
    for (int slot = spheres_.chunks.first(chunk); slot < spheres_.chunks.end(chunk); ++slot) {
      include(slot);
    }
  } else {
    include(tally.criticalSlot);
    for (const WallTouch& touch : touches_.of(chunk)) {
      include(touch.sphere);
    }
  }
  tally.criticalRate = criticalRate;
}

void ContactSystem::findContacts(const Stride& stride) {
  touches_.followWalls();
  wallForces_.followWalls();
  if (spheres_.chunks.slots > 0) {
    pairs_.addTravel(std::exchange(state_.moves, {}).width() + stride.size * cell_.growth.norm(),
                     spheres_);
  }
  if (needsLists() && !turnAnchors()) {
    listNeighbours(false, stride.threads);
    return;
  }
  moveGhosts();
  if (stride.number % stepsBetweenPrunings == stepsBetweenPrunings - 1) {
    parallelFor(spheres_.chunks.count(), team(stride.threads),
                [&](int chunk) { pairs_.prune(chunk); });
    collectFacetLoads();
  }
}

void ContactSystem::findTouchesIn(int chunk, double step) {
  tallies_[chunk].criticalSlot = pairs_.findLoads(chunk, step, spheres_);
  tallies_[chunk].leaving.clear();
  touches_.locate(chunk, spheres_, tallies_[chunk].leaving);
}

void ContactSystem::findPressures(double step, int threads) {
  parallelFor(spheres_.chunks.count(), team(threads), [&](int chunk) {
    findTouchesIn(chunk, step);
    liquid_.findPressures(chunk, spheres_, touches_.of(chunk), [&](const WallTouch& touch) {
      return wallForces_.sides()[touch.wall].slipAt(touch, spheres_[touch.sphere]);
    });
  });
}

void ContactSystem::addForces(double step, const std::vector<float>& siteSteps, int threads) {
  parallelFor(spheres_.chunks.count(), team(threads), [&](int chunk) {
    if (!state_.hasLiquid) {
      findTouchesIn(chunk, step);
    }
    addForcesIn(chunk, step, siteSteps);
  });

  touches_.inward = Points();
  state_.criticalRate = {};
  wallLoads_.assign(wallLoads_.size(), {});
  leaving_.clear();
  for (const Tally& tally : tallies_) {
    state_.criticalRate.include(tally.criticalRate);
    for (std::size_t wall = 0; wall < wallLoads_.size(); ++wall) {
      wallLoads_[wall].add(tally.wallLoads[wall]);
    }
    leaving_.insert(leaving_.end(), tally.leaving.begin(), tally.leaving.end());
  }
}

void ContactSystem::collectFacetLoads() {
  for (int chunk = 0; chunk < spheres_.chunks.count(); ++chunk) {
    std::vector<FacetShare>& shares = tallies_[chunk].facetShares;
    for (const FacetShare& share : shares) {
      facetLoads_.add(share);
    }
    shares.clear();
    // What is left over must not make a run differ from one that was restored.
    for (WallTouch& touch : touches_.of(chunk)) {
      touch.share = -1;
    }
  }
}

std::vector<ShownContact> ContactSystem::contactsOf(int chunk) const {
  std::vector<ShownContact> contacts = pairs_.show(chunk, spheres_);
  for (WallTouch touch : touches_.of(chunk)) {
    contacts.push_back(wallForces_.contactAt(touch, 0, spheres_, liquid_));
  }
  return contacts;
}

}  // namespace pm::dem
