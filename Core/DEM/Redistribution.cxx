// How a ParticleSet takes up what another number of ranks saved. Each particle goes to its home,
// which knows the rest about it, and from there to where it belongs.
#include "Core/DEM/ParticleSet.h"

namespace pm::dem {
namespace {

struct Returner {
  int globalId;
  Vector3 restPosition;
  Lattices::Motion site;
};

// With global ids.
struct Homebound {
  std::vector<Returner> particles;
  std::vector<ParticleSet::FreeFall> freeFalls;
  std::vector<Clump> clumps;
  std::vector<DamageUpdate> damages;
  MigrationPacket packet;

  void putIn(Buffer& buffer) const {
    buffer.putList(particles);
    buffer.putList(freeFalls);
    buffer.putList(clumps);
    buffer.putList(damages);
    packet.putIn(buffer);
  }
};

}  // namespace

// It reads what transferState lists, in that order.
void ParticleSet::sendHome(Archive& archive, Mailbox& mailbox, int threads) {
  const auto throughput = archive.read<Throughput>();
  throughput_ = {throughput_.removed + throughput.removed,
                 throughput_.removedMass + throughput.removedMass,
                 throughput_.energy + throughput.energy};
  const auto presence = archive.read<std::vector<char>>();
  const auto freeFalls = archive.read<std::vector<FreeFall>>();
  for (Inserter& inserter : inserters_) {
    inserter.transferState(archive);
  }
  const Points restPositions = inserters_.empty() ? Points() : archive.read<Points>();
  std::vector<int> savedIds;
  const auto globalId = [&](int id) { return savedIds.empty() ? id : savedIds[id]; };
  ContactSystem part(model_, contactKernels_, {}, 0, {{}, globalId, {}, {}});
  part.transferState(archive);
  contactSystem.addTotalsOf(part);
  const auto partsClumps = archive.read<std::vector<Clump>>();
  const Lattices::Saved sites = lattices ? lattices->addTotalsFrom(archive) : Lattices::Saved();
  if (archive.hasMore()) {
    archive(savedIds);
    part.transferGhosts(archive);
  }

  const GlobalIds& globalIds = scene_.globalIds;
  archive.require((savedIds.empty() || savedIds.size() == presence.size()) &&
                  (inserters_.empty() || restPositions.size() == presence.size()));
  std::map<int, Homebound> homes;
  const auto homeOf = [&](int id) -> Homebound& {
    archive.require(id >= 0 && id < static_cast<int>(presence.size()) && globalId(id) >= 0 &&
                    globalId(id) < globalIds.total());
    return homes[globalIds.homeOf(globalId(id))];
  };
  for (int id = 0; id < static_cast<int>(presence.size()); ++id) {
    if (presence[id] != 0) {
      homeOf(id).particles.push_back({globalId(id),
                                      restPositions.empty() ? Vector3::Zero() : restPositions[id],
                                      sites.motionOf(id)});
    }
  }
  for (const FreeFall& fall : freeFalls) {
    homeOf(fall.sphere.id).freeFalls.emplace_back(fall).sphere.id = globalId(fall.sphere.id);
  }
  for (const Clump& clump : partsClumps) {
    if (clump.size > 0) {
      homeOf(clump.firstId).clumps.emplace_back(clump).firstId = globalId(clump.firstId);
    }
  }
  for (const auto& [index, bond, share, spent] : sites.damages) {
    homeOf(bond.first)
        .damages.push_back({globalId(bond.first), globalId(bond.second), share, spent});
  }
  for (auto& [home, packet] : part.sendOff(
           [&](const Sphere& sphere) { return globalIds.homeOf(globalId(sphere.id)); }, threads)) {
    homes[home].packet = std::move(packet);
  }
  for (const auto& [home, homebound] : homes) {
    homebound.putIn(mailbox[home]);
  }
}

void ParticleSet::welcomeHome(Buffer& buffer, std::vector<DamageUpdate>& damages) {
  const auto idOf = [&](int globalId) { return scene_.globalIds.indexOf(globalId); };
  for (const Returner& returner : buffer.takeList<Returner>()) {
    const int id = idOf(returner.globalId);
    presence_.at(id) = 1;
    if (!inserters_.empty()) {
      scene_.network.particles.restPositions[id] = returner.restPosition;
    }
    if (scene_.partOf(id).role == Role::Site) {
      lattices->setMotion(id, returner.site);
    }
  }
  for (const FreeFall& fall : buffer.takeList<FreeFall>()) {
    freeFalls_.emplace_back(fall).sphere.id = idOf(fall.sphere.id);
  }
  for (const Clump& clump : buffer.takeList<Clump>()) {
    clumps.put(idOf(clump.firstId), clump);
  }
  const auto more = buffer.takeList<DamageUpdate>();
  damages.insert(damages.end(), more.begin(), more.end());
  contactSystem.takeIn(MigrationPacket::takenFrom(buffer), idOf);
}

void ParticleSet::adoptState(std::vector<Archive>& parts, double time, int threads) {
  const Ranks& ranks = scene_.globalIds.ranks();
  newest_ = Newest::OnHost;
  contactSystem.clear();
  migration.clear();
  freeFalls_.clear();
  throughput_ = {};
  if (lattices) {
    lattices->clear();
  }
  Mailbox mailbox;
  for (Archive& archive : parts) {
    sendHome(archive, mailbox, threads);
  }
  contactSystem.takeFirstRanksState();
  for (Inserter& inserter : inserters_) {
    inserter.takeFirstRanksState(ranks);
  }

  std::vector<DamageUpdate> damages;
  for (auto& [rank, buffer] : ranks.exchange(std::move(mailbox))) {
    while (buffer.hasMore()) {
      welcomeHome(buffer, damages);
    }
  }
  if (lattices) {
    lattices->finishAdopting(damages);
  }
  migration.migrate(threads);
  contactSystem.listKeepingLoads(time, threads);
}

}  // namespace pm::dem
