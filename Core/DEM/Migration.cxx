#include "Core/DEM/Migration.h"

#include <set>

#include "Core/Platform/AlignedVector.h"
#include "Core/Stepping/Frame.h"

namespace pm::dem {

void Migration::rebalance() {
  std::vector<WorkSample> samples;
  const Spheres& spheres = contacts_.spheres();
  // An odd stride, since the order of the slots repeats in powers of two.
  const int stride = spheres.count() / 40000 * 2 + 1;
  for (int slot = 0; slot < spheres.count(); slot += stride) {
    if (const Sphere& sphere = spheres[slot]; sphere.id >= 0 && sphere.role != Role::Site) {
      samples.push_back(
          {sphere.role == Role::Member ? clumps_.of(sphere.id).centre : sphere.position,
           static_cast<double>(stride)});
    }
  }
  partition_.rebalance(scene_.globalIds.ranks(), samples);
}

// The place at rest goes along, so that the displacement stays the true travel.
double Migration::wrap(std::vector<bool>& isMoved) {
  const PeriodicCell& cell = contacts_.cell();
  const Spheres& spheres = contacts_.spheres();
  Points& restPositions = scene_.network.particles.restPositions;
  double energy = 0;
  const auto move = [&](int firstId, int count, double mass, const Vector3& place,
                        const Vector3& velocity) {
    PeriodicCell::Image image = cell.imageInside(place);
    energy += mass * cell.velocityOf(image).dot(velocity + cell.velocityOf(image) / 2);
    for (int id = firstId; id < firstId + count && !image.isZero(); ++id) {
      restPositions[id] += cell.shiftOf(image);
      if (contacts_.slotOf(id) >= 0) {
        contacts_.sphereToPlace(id).position += cell.shiftOf(image);
        contacts_.sphereToPlace(id).velocity += cell.velocityOf(image);
        isMoved[contacts_.slotOf(id)] = true;
      }
    }
    return image;
  };
  for (const Sphere& sphere : spheres.all) {
    if (sphere.id >= 0 && !sphere.follows()) {
      move(sphere.id, 1, 1 / sphere.inverseMass, sphere.position, sphere.velocity);
    }
  }
  clumps_.forEach([&](Clump& clump) {
    const auto image = move(clump.firstId, clump.size, clump.mass, clump.centre, clump.velocity);
    clump.centre += cell.shiftOf(image);
    clump.restCentre += cell.shiftOf(image);
    clump.velocity += cell.velocityOf(image);
  });
  return energy;
}

double Migration::migrate(int threads) {
  const Ranks& ranks = scene_.globalIds.ranks();
  if (!contacts_.hasGhosts()) {
    return 0;
  }
  // One that has crossed a periodic side migrates too, if only to this rank.
  std::vector<bool> isMoved(contacts_.spheres().all.size());
  const double energy = contacts_.cell().exists() ? wrap(isMoved) : 0;
  if (ranks.areSeveral()) {
    rebalance();
  }
  std::map<int, std::set<int>> firstIds;
  const std::map<int, MigrationPacket> packets = contacts_.sendOff(
      [&](const Sphere& sphere) {
        const Clump* clump = sphere.role == Role::Member ? &clumps_.of(sphere.id) : nullptr;
        const int owner =
            ranks.areSeveral()
                ? partition_.ownerOf(clump != nullptr ? clump->centre : sphere.position)
                : 0;
        if (sphere.role == Role::Site ||
            (owner == ranks.rank() && !isMoved[contacts_.slotOf(sphere.id)])) {
          return -1;
        }
        firstIds[owner].insert(clump != nullptr ? clump->firstId : sphere.id);
        return owner;
      },
      threads);

  Mailbox mailbox;
  for (const auto& [owner, packet] : packets) {
    packet.putIn(mailbox[owner]);
    for (const int firstId : firstIds[owner]) {
      pack(firstId, mailbox[owner]);
      vacate(firstId);
    }
  }
  pushes_.erase(std::remove_if(pushes_.begin(), pushes_.end(),
                               [&](const Push& push) { return presence_[push.particle] == 0; }),
                pushes_.end());

  for (auto& [rank, buffer] : ranks.exchange(std::move(mailbox))) {
    MigrationPacket packet = MigrationPacket::takenFrom(buffer);
    std::unordered_map<int, int> ids;
    while (buffer.hasMore()) {
      unpack(buffer, ids);
    }
    contacts_.takeIn(std::move(packet), [&](int globalId) { return ids.at(globalId); });
  }
  std::stable_sort(pushes_.begin(), pushes_.end(),
                   [](const Push& a, const Push& b) { return a.particle < b.particle; });
  return energy;
}

void Migration::pack(int firstId, Buffer& buffer) const {
  const Particles& particles = scene_.network.particles;
  const int body = particles.bodies[firstId];
  buffer.put(scene_.globalId(firstId));
  for (int id = firstId; id < firstId + sizeOf(body); ++id) {
    buffer.put(ParticleFacts{particles.restPositions[id], particles.masses[id],
                             particles.volumes[id], particles.radii[id], body});
  }
  std::vector<Push> pushes;
  forParticles(firstId < scene_.globalIds.count() ? scene_.constraints.pushes : pushes_, firstId,
               firstId + sizeOf(body),
               [&](const Push& push) { pushes.emplace_back(push).particle -= firstId; });
  buffer.putList(pushes);
  if (scene_.parts[body].role == Role::Member) {
    buffer.put(clumps_.of(firstId));
  }
}

void Migration::unpack(Buffer& buffer, std::unordered_map<int, int>& ids) {
  Particles& particles = scene_.network.particles;
  const int globalId = buffer.take<int>();
  const int body = scene_.globalIds.bodyOf(globalId);
  const int firstId = roomFor(globalId, body);
  const int seeded = scene_.globalIds.count();
  for (int i = 0, id = firstId; i < sizeOf(body); ++i, ++id) {
    const auto facts = buffer.take<ParticleFacts>();
    particles.restPositions[id] = facts.restPosition;
    particles.masses[id] = facts.mass;
    particles.volumes[id] = facts.volume;
    particles.radii[id] = facts.radius;
    particles.bodies[id] = body;
    presence_[id] = 1;
    ids[globalId + i] = id;
    if (id >= seeded) {
      scene_.migrantIds[id - seeded] = globalId + i;
    }
  }
  for (const Push& push : buffer.takeList<Push>()) {
    if (firstId >= seeded) {
      pushes_.emplace_back(push).particle += firstId;
    }
  }
  if (scene_.parts[body].role == Role::Member) {
    clumps_.put(firstId, buffer.take<Clump>());
  }
}

int Migration::roomFor(int globalId, int body) {
  if (const int atHome = scene_.globalIds.indexOf(globalId); atHome >= 0) {
    return atHome;
  }
  if (!vacant_[body].empty()) {
    const int firstId = vacant_[body].back();
    vacant_[body].pop_back();
    return firstId;
  }
  const int firstId = scene_.network.particles.count();
  const std::size_t count = firstId + sizeOf(body);
  scene_.network.particles.forLists(
      [&](const char* /*name*/, auto& list) { growTightly(list, count); });
  growTightly(presence_, count);
  scene_.migrantIds.resize(count - scene_.globalIds.count());
  return firstId;
}

void Migration::vacate(int firstId) {
  const int body = scene_.network.particles.bodies[firstId];
  std::fill_n(&presence_[firstId], sizeOf(body), 0);
  if (scene_.parts[body].role == Role::Member) {
    clumps_.stop(firstId);
  }
  if (firstId >= scene_.globalIds.count()) {
    vacant_[body].push_back(firstId);
  }
}

void Migration::clear() {
  scene_.network.particles.forLists(
      [&](const char* /*name*/, auto& list) { list.resize(scene_.globalIds.count()); });
  presence_.assign(scene_.globalIds.count(), 0);
  scene_.migrantIds.clear();
  clumps_.clear();
  pushes_.clear();
  vacant_.assign(vacant_.size(), {});
  partition_ = {};
}

void Migration::transferLayout(const Archive& archive) {
  if (!scene_.globalIds.ranks().areSeveral()) {
    return;
  }
  const Table migrants = archive.layout("Migrants");
  migrants("Id", scene_.migrantIds);
  const int seeded = scene_.globalIds.count();
  const auto transferTail = [&](const char* name, auto& list) {
    growTightly(list, seeded + scene_.migrantIds.size());
    migrants.fixed(name, list.data() + seeded, scene_.migrantIds.size());
  };
  Particles& particles = scene_.network.particles;
  particles.forLists(transferTail);
  transferTail("IsPresent", presence_);
  archive.layout("MigrantLoads")("", pushes_);
  archive.layout("Vacancies").nested("Index", vacant_);
  partition_.transferCuts(archive, scene_.globalIds.ranks().count());

  requireFit(vacant_.size() == scene_.parts.size());
  for (int id = seeded; id < particles.count(); ++id) {
    requireWithin(particles.bodies[id], scene_.parts.size());
  }
  for (int body = 0; body < static_cast<int>(vacant_.size()); ++body) {
    requireAllWithin(vacant_[body], particles.count() - sizeOf(body) + 1, seeded);
  }
}

std::unordered_map<int, int> Migration::indicesOfMigrants() const {
  std::unordered_map<int, int> indices;
  for (int id = scene_.globalIds.count(); id < static_cast<int>(presence_.size()); ++id) {
    if (presence_[id] != 0) {
      indices[scene_.globalId(id)] = id;
    }
  }
  return indices;
}

}  // namespace pm::dem
