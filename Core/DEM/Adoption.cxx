// How a Population takes up what another number of ranks saved. Each particle goes to its home,
// which knows the rest about it, and from there to where it belongs.
#include "Core/DEM/Population.h"

namespace pm::dem {
namespace {

struct Returner {
  int publicId;
  Vector3 restPosition;
  Lattices::Motion site;
};

// With public ids.
struct Homebound {
  std::vector<Returner> particles;
  std::vector<Population::Flight> flights;
  std::vector<Clump> clumps;
  std::vector<WoundNews> wounds;
  Party party;

  void putIn(Letter& letter) const {
    letter.putList(particles);
    letter.putList(flights);
    letter.putList(clumps);
    letter.putList(wounds);
    party.putIn(letter);
  }
};

}  // namespace

// It reads what transferState lists, in that order.
void Population::sendHome(Archive& archive, Post& post, int threads) {
  const auto traffic = archive.read<Traffic>();
  traffic_ = {traffic_.removed + traffic.removed, traffic_.removedMass + traffic.removedMass,
              traffic_.energy + traffic.energy};
  const auto presence = archive.read<std::vector<char>>();
  const auto flights = archive.read<std::vector<Flight>>();
  for (Inserter& inserter : inserters_) {
    inserter.transferState(archive);
  }
  const Points restPositions = inserters_.empty() ? Points() : archive.read<Points>();
  std::vector<int> publicIds;
  const auto publicId = [&](int id) { return publicIds.empty() ? id : publicIds[id]; };
  Crowd part(model_, contactKernels_, {}, 0, {{}, publicId, {}, {}});
  part.transferState(archive);
  crowd.addTotalsOf(part);
  const auto partsClumps = archive.read<std::vector<Clump>>();
  const Lattices::Saved sites = lattices ? lattices->addTotalsFrom(archive) : Lattices::Saved();
  if (archive.hasMore()) {
    archive(publicIds);
    part.transferGhosts(archive);
  }

  const Census& census = scene_.census;
  archive.require((publicIds.empty() || publicIds.size() == presence.size()) &&
                  (inserters_.empty() || restPositions.size() == presence.size()));
  std::map<int, Homebound> homes;
  const auto homeOf = [&](int id) -> Homebound& {
    archive.require(id >= 0 && id < static_cast<int>(presence.size()) && publicId(id) >= 0 &&
                    publicId(id) < census.total());
    return homes[census.homeOf(publicId(id))];
  };
  for (int id = 0; id < static_cast<int>(presence.size()); ++id) {
    if (presence[id] != 0) {
      homeOf(id).particles.push_back({publicId(id),
                                      restPositions.empty() ? Vector3::Zero() : restPositions[id],
                                      sites.motionOf(id)});
    }
  }
  for (const Flight& flight : flights) {
    homeOf(flight.sphere.id).flights.emplace_back(flight).sphere.id = publicId(flight.sphere.id);
  }
  for (const Clump& clump : partsClumps) {
    if (clump.size > 0) {
      homeOf(clump.firstId).clumps.emplace_back(clump).firstId = publicId(clump.firstId);
    }
  }
  for (const auto& [index, bond, share, spent] : sites.wounds) {
    homeOf(bond.first)
        .wounds.push_back({publicId(bond.first), publicId(bond.second), share, spent});
  }
  for (auto& [home, party] : part.sendOff(
           [&](const Sphere& sphere) { return census.homeOf(publicId(sphere.id)); }, threads)) {
    homes[home].party = std::move(party);
  }
  for (const auto& [home, homebound] : homes) {
    homebound.putIn(post[home]);
  }
}

void Population::welcomeHome(Letter& letter, std::vector<WoundNews>& wounds) {
  const auto idOf = [&](int publicId) { return scene_.census.indexOf(publicId); };
  for (const Returner& returner : letter.takeList<Returner>()) {
    const int id = idOf(returner.publicId);
    presence_.at(id) = 1;
    if (!inserters_.empty()) {
      scene_.network.particles.restPositions[id] = returner.restPosition;
    }
    if (scene_.partOf(id).role == Role::Site) {
      lattices->setMotion(id, returner.site);
    }
  }
  for (const Flight& flight : letter.takeList<Flight>()) {
    flights_.emplace_back(flight).sphere.id = idOf(flight.sphere.id);
  }
  for (const Clump& clump : letter.takeList<Clump>()) {
    clumps.put(idOf(clump.firstId), clump);
  }
  const auto more = letter.takeList<WoundNews>();
  wounds.insert(wounds.end(), more.begin(), more.end());
  crowd.takeIn(Party::takenFrom(letter), idOf);
}

void Population::adoptState(std::vector<Archive>& parts, double time, int threads) {
  const Ranks& ranks = scene_.census.ranks();
  newest_ = Newest::OnHost;
  crowd.clear();
  guests.clear();
  flights_.clear();
  traffic_ = {};
  if (lattices) {
    lattices->clear();
  }
  Post post;
  for (Archive& archive : parts) {
    sendHome(archive, post, threads);
  }
  crowd.takeFirstRanksState();
  for (Inserter& inserter : inserters_) {
    inserter.takeFirstRanksState(ranks);
  }

  std::vector<WoundNews> wounds;
  for (auto& [rank, letter] : ranks.exchange(std::move(post))) {
    while (letter.hasMore()) {
      welcomeHome(letter, wounds);
    }
  }
  if (lattices) {
    lattices->finishAdopting(wounds);
  }
  guests.migrate(threads);
  crowd.listKeepingLoads(time, threads);
}

}  // namespace pm::dem
