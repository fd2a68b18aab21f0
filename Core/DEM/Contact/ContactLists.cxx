// How a ContactSystem sorts its spheres and lists their neighbours.

#include <utility>

#include "Core/DEM/Contact/ContactSystem.h"
#include "Core/DEM/Contact/NeighbourGrid.h"

namespace pm::dem {
namespace {

// A liquid's pairs cost the same in the skin as within reach, and it has many.
constexpr double skinInReaches = 0.6;
constexpr double skinInLiquid = 0.4;

// Spheres keep their neighbours for longer than a list holds. New ones stand at the end until the
// next sorting, which comes as much sooner as they are more of this share.
constexpr int listsBetweenSortings = 16;
constexpr double mostUnsortedShare = 0.03;

}  // namespace

double ContactSystem::reachOf(const Sphere& sphere) const {
  return sphere.role == Role::Drop ? liquid_.reachInRadii() * sphere.radius : sphere.radius;
}

// A rigid motion of all spheres keeps their distances, so a spinning body can keep its lists.
// Returns whether enough of the skin is left once the anchors have followed that motion.
bool ContactSystem::turnAnchors() {
  if (state_.isStale || !walls().empty() || hasGhosts()) {
    return false;
  }
  Eigen::Matrix3Xd places(3, spheres_.count());
  for (int slot = 0; slot < spheres_.count(); ++slot) {
    places.col(slot) = spheres_[slot].position;
  }
  auto anchors = Eigen::Matrix3Xd::Map(anchors_.front().data(), 3, spheres_.count());
  anchors = Eigen::Isometry3d(Eigen::umeyama(anchors, places, false)) * anchors;
  state_.shifts = {};
  for (int slot = 0; slot < spheres_.count(); ++slot) {
    state_.shifts.include(spheres_[slot].position - anchors_[slot]);
  }
  return state_.shifts.width() < state_.skin / 2;
}

// Returns the typical reach that it follows.
double ContactSystem::chooseSkin() {
  std::vector<double> sample;
  for (int slot = 0; slot < spheres_.count(); slot += spheres_.count() / 1000 + 1) {
    sample.push_back(reachOf(spheres_[slot]));
  }
  sample = names_.ranks.gather(std::move(sample));
  std::sort(sample.begin(), sample.end());
  const double typicalReach = sample.empty() ? 1 : sample[sample.size() / 2];
  state_.skin = (state_.hasLiquid ? skinInLiquid : skinInReaches) * typicalReach;
  return typicalReach;
}

// Closes the gaps of the spheres that have left.
void ContactSystem::reorder(bool sorts, bool keepsLoads, int threads) {
  const double typicalReach = chooseSkin();
  collectFacetLoads();
  std::vector<int> order;
  for (int slot = 0; slot < spheres_.count(); ++slot) {
    if (spheres_[slot].id >= 0) {
      order.push_back(slot);
    }
  }
  if (sorts) {
    sortByPlace(order, spheres_, 2 * typicalReach, team(threads));
    state_.listsSinceSorting = 0;
  }
  const int count = static_cast<int>(order.size());
  std::vector<int> newSlots(spheres_.all.size(), -1);
  for (int slot = 0; slot < count; ++slot) {
    newSlots[order[slot]] = slot;
  }
  // In place, by following each cycle, to spare a second copy of the largest array.
  std::vector<int> targets = newSlots;
  std::vector<Liquid::State>& states = liquid_.states();
  if (keepsLoads) {
    spheres_.loads.resize(spheres_.all.size());
    states.resize(state_.hasLiquid ? spheres_.all.size() : 0);
  }
  for (int slot = 0; slot < spheres_.count(); ++slot) {
    while (targets[slot] >= 0 && targets[slot] != slot) {
      const int target = targets[slot];
      std::swap(spheres_.all[slot], spheres_.all[target]);
      std::swap(targets[slot], targets[target]);
      if (keepsLoads) {
        std::swap(spheres_.loads[slot], spheres_.loads[target]);
      }
      if (keepsLoads && state_.hasLiquid) {
        std::swap(states[slot], states[target]);
      }
    }
  }
  spheres_.all.resize(count);
  ghosts_.clear();
  reserveTightly(spheres_.loads, count);
  spheres_.loads.resize(count);
  reserveTightly(anchors_, count);
  anchors_.resize(count);
  state_.hasFollowers = false;
  for (int slot = 0; slot < count; ++slot) {
    slots_[spheres_[slot].id] = slot;
    state_.hasFollowers = state_.hasFollowers || spheres_[slot].follows();
  }
  spheres_.chunks = Chunks(count);
  tallies_.resize(spheres_.chunks.count());
  if (spheres_.units.length == 0) {
    spheres_.units = unitsFor(spheres_, names_.ranks);
  }
  pairs_.relabel(newSlots, spheres_, team(threads));
  touches_.relabel(newSlots, spheres_.chunks);
}

bool ContactSystem::areJoined(int slot, int other) const {
  const Ghost* ghost = ghostAt(other);
  const int id = ghost != nullptr ? names_.siteWithGlobalId(ghost->globalId) : spheres_[other].id;
  return id >= 0 && names_.areJoined(spheres_[slot].id, id);
}

void ContactSystem::listPairsIn(int chunk, const NeighbourGrid& grid) {
  // Other ranks' ghosts may have any role.
  const bool areAllGrains = !state_.hasFollowers && !state_.hasLiquid && ghosts_.empty();
  const PackedSphere* const packed = spheres_.packedBySlot();
  const double skin = state_.skin / spheres_.units.length;
  thread_local std::vector<Pair> scratch;
  std::vector<Pair>& pairs = scratch;
  pairs.clear();
  std::vector<int> near;
  const int first = spheres_.chunks.first(chunk);
  for (int slot = first; slot < spheres_.chunks.end(chunk); ++slot) {
    const Sphere& a = spheres_[slot];
    anchors_[slot] = a.position;
    const int count = grid.findCandidates(slot, first, near);
    for (int i = 0; i < count; ++i) {
      const int other = near[i];
      const Sphere& b = spheres_[other];
      const auto isNear = [&] {
        const double range = packed[slot].place[3] + packed[other].place[3] + skin;
        return (Vector3::Map(packed[slot].place) - Vector3::Map(packed[other].place))
                   .squaredNorm() < range * range;
      };
      if (a.role == Role::Drop && b.role == Role::Drop) {
        liquid_.pairsOf(chunk).push_back({slot, other});
      } else if (areAllGrains ||
                 (isNear() && (a.piece < 0 || a.piece != b.piece ||
                               (a.role == Role::Site && !areJoined(slot, other))))) {
        pairs.push_back({slot, other});
      }
    }
  }
  pairs_.list(chunk, pairs, spheres_, state_.skin);
}

void ContactSystem::listNeighbours(bool keepsLoads, int threads) {
  const Ranks& ranks = names_.ranks;
  const double addedShare = std::exchange(state_.addedSinceListing, 0) / (spheres_.count() + 1.0);
  state_.listsSinceSorting +=
      1 + static_cast<int>(std::ceil(listsBetweenSortings * addedShare / mostUnsortedShare));
  const bool sorts = state_.listsSinceSorting >= listsBetweenSortings;
  if (hasGhosts() || state_.isStale || sorts) {
    reorder(sorts, keepsLoads, threads);
  }
  if (hasGhosts()) {
    exchangeGhosts();
  }
  takeUpLooseTouches();
  if (state_.hasLiquid) {
    liquid_.resize(spheres_);
  }
  packAll(threads);
  std::vector<double> reaches(spheres_.all.size());
  parallelForEach(spheres_.count(), team(threads),
                  [&](int slot) { reaches[slot] = reachOf(spheres_[slot]); });
  const NeighbourGrid grid(kernels_, spheres_, reaches, state_.skin, team(threads));
  parallelFor(spheres_.chunks.count(), team(threads), [&](int chunk) {
    listPairsIn(chunk, grid);
    touches_.listFacets(chunk, spheres_, state_.skin, cell_);
  });
  noteLists(ranks.any(pairs_.hasPairs()));
  hasSpheres_ = ranks.any(!spheres_.all.empty());
}

void ContactSystem::noteLists(bool hasPairs) {
  state_.shifts = {};
  state_.cellTravel = 0;
  wallAnchors_ = movingCorners();
  state_.isStale = false;
  state_.hasPairs = hasPairs;
}

}  // namespace pm::dem
