// How a ContactSystem is saved: as if all its spheres migrated, and apart from that its lists.

#include <utility>

#include "Core/DEM/Contact/ContactSystem.h"

namespace pm::dem {
namespace {

constexpr int leastChunkSizeOfFormat2 = 128;

}  // namespace

void ContactSystem::transferTotals(const Archive& archive) {
  const Table shared = archive.shared("Contacts");
  shared("Unit", spheres_.units);
  shared("HasLiquid", state_.hasLiquid);
  archive.totals("WallLoads").fixed("", wallLoads_);
  facetLoads_.transferState(archive);
  if (cell_.exists()) {
    archive.shared("PeriodicCell")("", cell_);
    requireFit(cell_.size.minCoeff() >= 0 && cell_.size.allFinite() && cell_.centre.allFinite());
  }
}

void ContactSystem::transferLists(const Archive& archive) {
  const Table lists = archive.layout("Neighbours");
  lists("Skin", state_.skin);
  lists("ListsSinceSorting", state_.listsSinceSorting);
  lists("CellTravel", state_.cellTravel, 0);
  lists("HasPairs", state_.hasPairs);
  archive.layout("Anchors").fixed("Position", anchors_);
  archive.layout("WallAnchors").fixed("Position", wallAnchors_);
  pairs_.transferLists(archive, spheres_);
  touches_.transferLists(archive, spheres_.chunks);
  if (state_.hasLiquid) {
    liquid_.transferLists(archive, spheres_);
  }
}

void ContactSystem::save(const Archive& archive) {
  transferTotals(archive);
  const Chunks& chunks = spheres_.chunks;
  std::vector<int> leaving = leaving_;
  std::sort(leaving.begin(), leaving.end());
  archive.rows("Spheres").write("", chunks.slots,
                                [&](int slot) { return migrantAt(slot, leaving); });
  std::vector<PairTouch> pairs;
  std::vector<WallTouch> walls;
  for (int chunk = 0; chunk < chunks.count(); ++chunk) {
    for (const PairTouch& touch : pairs_.touchesOf(chunk)) {
      if (touch.first >= chunks.first(chunk)) {
        pairs.push_back({globalIdAt(touch.first), globalIdAt(touch.second), touch.memory});
      }
    }
    for (const WallTouch& touch : touches_.of(chunk)) {
      walls.emplace_back(touch).sphere = globalIdAt(touch.sphere);
    }
  }
  archive.rows("PairContacts")("", pairs);
  archive.rows("WallContacts")("", walls);
  const Table ghosts = archive.layout("Ghosts");
  ghosts("", ghosts_);
  ghosts.fixed("", spheres_.all.data() + chunks.slots, ghosts_.size());
  archive.layout("Chunks")("LeastSize", spheres_.chunks.size);
  transferLists(archive);
}

void ContactSystem::clear() {
  spheres_.all.clear();
  spheres_.loads.clear();
  spheres_.chunks = Chunks();
  slots_.assign(slots_.size(), -1);
  ghosts_.clear();
  leaving_.clear();
  loosePairs_.clear();
  looseWalls_.clear();
  pairs_.clear();
  touches_.clear();
  tallies_.clear();
  liquid_.states().clear();
  state_ = {};
}

void ContactSystem::requireSound(const Sphere& sphere) const {
  requireWithin(sphere.surface, spheres_.surfaces.size());
  requireFit(sphere.radius > 0 && sphere.inverseMass > 0 && sphere.role <= Role::Site);
}

void ContactSystem::restore(const StoredRows& stored,
                            const std::function<void(int, Sphere&)>& complete) {
  clear();
  transferTotals(stored.archive());
  MigrationPacket packet;
  packet.migrants =
      stored.read<Migrant>("Spheres", [](const Migrant& migrant) { return migrant.sphere.id; });
  for (Migrant& migrant : packet.migrants) {
    complete(stored.indexOf(migrant.sphere.id), migrant.sphere);
    requireSound(migrant.sphere);
    requireFit(state_.hasLiquid || migrant.sphere.role != Role::Drop);
  }
  const auto indexOf = [&](int globalId) { return stored.indexOf(globalId); };
  takeIn(std::move(packet), indexOf);
  for (int slot = 0; slot < spheres_.count(); ++slot) {
    requireFit(slots_[spheres_[slot].id] == slot);
  }

  // Each sphere takes its own side of a contact. Where both were stored, the later counts.
  std::vector<PairTouch> sides = stored.archive().rows("PairContacts").read<PairTouch>();
  for (std::size_t i = 0, count = sides.size(); i < count; ++i) {
    sides.push_back(std::exchange(sides[i], sides[i].turned()));
  }
  for (const PairTouch& side : stored.own(std::move(sides), &PairTouch::first)) {
    if (const int id = stored.find(side.first); id >= 0 && slotOf(id) >= 0) {
      loosePairs_.emplace_back(side).first = id;
    }
  }
  for (const WallTouch& touch : stored.read<WallTouch>("WallContacts", &WallTouch::sphere)) {
    requireWithin(touch.wall, walls().size());
    requireFit(slotOf(indexOf(touch.sphere)) >= 0);
    looseWalls_.emplace_back(touch).sphere = indexOf(touch.sphere);
  }
}

void ContactSystem::restoreLists(const Archive& archive, int threads) {
  touches_.followWalls();
  touches_.noteWallsThatExist();
  wallForces_.followWalls();
  if (archive.hasLayout()) {
    int leastSize = 0;
    archive.layout("Chunks")("LeastSize", leastSize, leastChunkSizeOfFormat2);
    requireWithin(leastSize, Chunks::mostSize + 1, 1);
    const Chunks& chunks = spheres_.chunks = Chunks(spheres_.count(), leastSize);
    anchors_.resize(chunks.slots);
    tallies_.resize(chunks.count());
    pairs_.relabel({}, spheres_, 1);
    touches_.relabel({}, chunks);
    ghosts_ = archive.layout("Ghosts").read<Ghost>();
    for (const Sphere& ghost : archive.layout("Ghosts").read<Sphere>()) {
      requireSound(ghost);
      spheres_.all.emplace_back(ghost).id = -1;
    }
    requireFit(spheres_.all.size() == chunks.slots + (hasGhosts() ? ghosts_.size() : 0));
    if (hasGhosts()) {
      linkGhosts();
    }
    takeUpLooseTouches();
    packAll(threads);
    if (state_.hasLiquid) {
      liquid_.resize(spheres_);
    }
    transferLists(archive);
    state_.isStale = false;
    state_.addedSinceListing = 0;
    hasSpheres_ = names_.ranks.any(!spheres_.all.empty());
  } else {
    listNeighbours(true, threads);
  }
  if (state_.hasLiquid) {
    exchangePressures();
  }
}

}  // namespace pm::dem
