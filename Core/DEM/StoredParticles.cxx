// How a ParticleSet is saved. Without a layout, each particle is restored on the rank that seeded
// it, which knows all that never changes about it, and migrates from there.

#include "Core/DEM/ParticleSet.h"

namespace pm::dem {
namespace {

// Where a particle of a copy was inserted, or where a periodic cell has put its place at rest.
struct Placed {
  int id;
  Vector3 restPosition;

  template <class Visit>
  void forColumns(Visit& visit) {
    visit("Id", id);
    visit("RestPosition", restPosition);
  }
};

}  // namespace

void ParticleSet::transferTotals(const Archive& archive) {
  archive.totals("Throughput")("", throughput_);
  for (Inserter& inserter : inserters_) {
    inserter.transferState(archive);
  }
}

void ParticleSet::save(const Archive& archive) {
  transferTotals(archive);
  const Particles& particles = scene_.network.particles;
  std::vector<int> present;
  std::vector<Placed> copies;
  std::vector<Clump> presentClumps;
  for (int id = 0; id < particles.count(); ++id) {
    const Part& part = scene_.partOf(id);
    const int globalId = scene_.globalId(id);
    if (isPresent(id)) {
      present.push_back(globalId);
    }
    // A site that is not in the run waits at its rest position, and its bonds see it there.
    if ((part.isInserted || model_.domain) && (isPresent(id) || part.role == Role::Site)) {
      copies.push_back({globalId, particles.restPositions[id]});
    }
    if (part.role == Role::Member && isPresent(id) && clumps.of(id).firstId == id) {
      presentClumps.emplace_back(clumps.of(id)).firstId = globalId;
    }
  }
  archive.rows("Particles")("Id", present);
  archive.rows("Copies")("", copies);
  archive.rows("Clumps")("", presentClumps);
  archive.rows("FreeFalls").write("", freeFalls_.size(), [&](int row) {
    FreeFall fall = freeFalls_[row];
    fall.sphere.id = scene_.globalId(fall.sphere.id);
    return fall;
  });
  if (lattices) {
    lattices->save(archive);
  }
  contactSystem.save(archive);
  migration.transferLayout(archive);
}

void ParticleSet::restore(const Archive& archive, int threads) {
  transferTotals(archive);
  migration.clear();
  if (archive.hasLayout()) {
    migration.transferLayout(archive);
  }
  const StoredRows stored(archive, scene_.globalIds, migration.indicesOfMigrants());
  const auto complete = [&](int id, Sphere& sphere) {
    requireFit(isPresent(id) && sphere.role == scene_.partOf(id).role);
    if (id < scene_.globalIds.count()) {
      const Sphere seeded = sphereOf(id);
      sphere.surface = seeded.surface;
      sphere.piece = seeded.piece;
      sphere.radius = seeded.radius;
      sphere.softness = seeded.softness;
    }
  };

  const auto itself = [](int globalId) { return globalId; };
  for (const int globalId : stored.own(archive.rows("Particles").read<int>("Id"), itself)) {
    presence_[stored.indexOf(globalId)] = 1;
  }
  for (const Placed& placed : stored.read<Placed>("Copies", &Placed::id)) {
    scene_.network.particles.restPositions[stored.indexOf(placed.id)] = placed.restPosition;
  }
  for (Clump& clump : stored.read<Clump>("Clumps", &Clump::firstId)) {
    const int firstId = stored.indexOf(clump.firstId);
    const Part& part = scene_.partOf(firstId);
    requireFit(part.role == Role::Member &&
               firstId + part.size <= static_cast<int>(presence_.size()));
    clump.size = part.size;
    clumps.put(firstId, clump);
  }
  freeFalls_ = stored.read<FreeFall>("FreeFalls", [](auto& fall) { return fall.sphere.id; });
  for (FreeFall& fall : freeFalls_) {
    fall.sphere.id = stored.indexOf(fall.sphere.id);
    complete(fall.sphere.id, fall.sphere);
  }
  if (lattices) {
    lattices->restore(stored);
  }
  contactSystem.restore(stored, complete);
  if (!archive.hasLayout()) {
    migration.migrate(threads);
  }
  contactSystem.restoreLists(archive, threads);
}

}  // namespace pm::dem
