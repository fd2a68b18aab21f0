#include "Core/DEM/Guests.h"

#include <set>

#include "Core/Numerics/AlignedVector.h"
#include "Core/Simulation/Frame.h"

namespace pm::dem {

void Guests::rebalance() {
  std::vector<Burden> burdens;
  const Spheres& spheres = crowd_.spheres();
  // An odd stride, since the order of the slots repeats in powers of two.
  const int stride = spheres.count() / 40000 * 2 + 1;
  for (int slot = 0; slot < spheres.count(); slot += stride) {
    if (const Sphere& sphere = spheres[slot]; sphere.id >= 0 && sphere.role != Role::Site) {
      burdens.push_back(
          {sphere.role == Role::Member ? clumps_.of(sphere.id).centre : sphere.position,
           static_cast<double>(stride)});
    }
  }
  partition_.rebalance(scene_.census.ranks(), burdens);
}

void Guests::migrate(int threads) {
  const Ranks& ranks = scene_.census.ranks();
  if (!ranks.areSeveral()) {
    return;
  }
  rebalance();
  std::map<int, std::set<int>> firstIds;
  const std::map<int, Party> parties = crowd_.sendOff(
      [&](const Sphere& sphere) {
        const Clump* clump = sphere.role == Role::Member ? &clumps_.of(sphere.id) : nullptr;
        const int owner = partition_.ownerOf(clump != nullptr ? clump->centre : sphere.position);
        if (sphere.role == Role::Site || owner == ranks.rank()) {
          return -1;
        }
        firstIds[owner].insert(clump != nullptr ? clump->firstId : sphere.id);
        return owner;
      },
      threads);

  Post post;
  for (const auto& [owner, party] : parties) {
    party.putIn(post[owner]);
    for (const int firstId : firstIds[owner]) {
      pack(firstId, post[owner]);
      vacate(firstId);
    }
  }
  pushes_.erase(std::remove_if(pushes_.begin(), pushes_.end(),
                               [&](const Push& push) { return presence_[push.particle] == 0; }),
                pushes_.end());

  for (auto& [rank, letter] : ranks.exchange(std::move(post))) {
    Party party = Party::takenFrom(letter);
    std::unordered_map<int, int> ids;
    while (letter.hasMore()) {
      unpack(letter, ids);
    }
    crowd_.takeIn(std::move(party), [&](int publicId) { return ids.at(publicId); });
  }
  std::stable_sort(pushes_.begin(), pushes_.end(),
                   [](const Push& a, const Push& b) { return a.particle < b.particle; });
}

void Guests::pack(int firstId, Letter& letter) const {
  const Particles& particles = scene_.network.particles;
  const int body = particles.bodies[firstId];
  letter.put(scene_.publicId(firstId));
  for (int id = firstId; id < firstId + sizeOf(body); ++id) {
    letter.put(ParticleFacts{particles.restPositions[id], particles.masses[id],
                             particles.volumes[id], particles.radii[id], body});
  }
  std::vector<Push> pushes;
  forParticles(firstId < scene_.census.count() ? scene_.constraints.pushes : pushes_, firstId,
               firstId + sizeOf(body),
               [&](const Push& push) { pushes.emplace_back(push).particle -= firstId; });
  letter.putList(pushes);
  if (scene_.parts[body].role == Role::Member) {
    letter.put(clumps_.of(firstId));
  }
}

void Guests::unpack(Letter& letter, std::unordered_map<int, int>& ids) {
  Particles& particles = scene_.network.particles;
  const int publicId = letter.take<int>();
  const int body = scene_.census.bodyOf(publicId);
  const int firstId = roomFor(publicId, body);
  const int seeded = scene_.census.count();
  for (int i = 0, id = firstId; i < sizeOf(body); ++i, ++id) {
    const auto facts = letter.take<ParticleFacts>();
    particles.restPositions[id] = facts.restPosition;
    particles.masses[id] = facts.mass;
    particles.volumes[id] = facts.volume;
    particles.radii[id] = facts.radius;
    particles.bodies[id] = body;
    presence_[id] = 1;
    ids[publicId + i] = id;
    if (id >= seeded) {
      scene_.guestIds[id - seeded] = publicId + i;
    }
  }
  for (const Push& push : letter.takeList<Push>()) {
    if (firstId >= seeded) {
      pushes_.emplace_back(push).particle += firstId;
    }
  }
  if (scene_.parts[body].role == Role::Member) {
    clumps_.put(firstId, letter.take<Clump>());
  }
}

int Guests::roomFor(int publicId, int body) {
  if (const int atHome = scene_.census.indexOf(publicId); atHome >= 0) {
    return atHome;
  }
  if (!vacant_[body].empty()) {
    const int firstId = vacant_[body].back();
    vacant_[body].pop_back();
    return firstId;
  }
  const int firstId = scene_.network.particles.count();
  const std::size_t count = firstId + sizeOf(body);
  forColumns([&](auto& column) { growTightly(column, count); });
  growTightly(presence_, count);
  scene_.guestIds.resize(count - scene_.census.count());
  return firstId;
}

void Guests::vacate(int firstId) {
  const int body = scene_.network.particles.bodies[firstId];
  std::fill_n(&presence_[firstId], sizeOf(body), 0);
  if (scene_.parts[body].role == Role::Member) {
    clumps_.stop(firstId);
  }
  if (firstId >= scene_.census.count()) {
    vacant_[body].push_back(firstId);
  }
}

void Guests::clear() {
  forColumns([&](auto& column) { column.resize(scene_.census.count()); });
  presence_.assign(scene_.census.count(), 0);
  scene_.guestIds.clear();
  clumps_.clear();
  pushes_.clear();
  vacant_.assign(vacant_.size(), {});
  partition_ = {};
}

void Guests::transferState(Archive& archive) {
  const int seeded = scene_.census.count();
  forColumns([&](auto& column) {
    archive.require(static_cast<int>(column.size()) >= seeded);
    std::vector ofGuests(column.begin() + seeded, column.end());
    archive(ofGuests);
    column.resize(seeded);
    reserveTightly(column, seeded + ofGuests.size());
    column.insert(column.end(), ofGuests.begin(), ofGuests.end());
  });
  archive(scene_.guestIds);
  forColumns(
      [&](auto& column) { archive.require(column.size() == seeded + scene_.guestIds.size()); });
  clumps_.transferGuests(archive);
  archive(pushes_);
  archive.nested(vacant_);
  partition_.transferState(archive);
}

}  // namespace pm::dem
