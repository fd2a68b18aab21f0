// How a ContactSystem passes spheres to other ranks, and shows them those near their own. A
// periodic side leads to a rank too, which may be this one.
#include <unordered_map>
#include <utility>

#include "Core/DEM/Contact/ContactSystem.h"
#include "Core/Platform/AlignedVector.h"

namespace pm::dem {
namespace {

constexpr int spheresInBox = 32;

struct GhostMotion {
  Vector3 position;
  Vector3 velocity;
  Vector3 spin;
  double inverseMass;
};

}  // namespace

int ContactSystem::globalIdAt(int slot) const {
  const Ghost* ghost = ghostAt(slot);
  return ghost != nullptr        ? ghost->globalId
         : spheres_[slot].id < 0 ? -1
                                 : names_.globalId(spheres_[slot].id);
}

// A sphere that has just been added has no load yet.
Migrant ContactSystem::migrantAt(int slot, const std::vector<int>& sortedLeaving) const {
  const std::vector<Liquid::State>& states = liquid_.states();
  Migrant migrant{
      spheres_[slot],
      slot < static_cast<int>(spheres_.loads.size()) ? spheres_.loads[slot] : SphereLoad(),
      slot < static_cast<int>(states.size()) ? states[slot] : Liquid::State(),
      std::binary_search(sortedLeaving.begin(), sortedLeaving.end(), spheres_[slot].id)};
  migrant.sphere.id = names_.globalId(migrant.sphere.id);
  return migrant;
}

// Those that will be between two ranks, or on another, lose their place in the lists.
void ContactSystem::setTouchesAside(const std::vector<int>& destinations, int threads) {
  const Chunks& chunks = spheres_.chunks;
  std::vector<std::vector<PairTouch>> found(chunks.count());
  parallelFor(chunks.count(), team(threads), [&](int chunk) {
    for (const PairTouch& listed : pairs_.touchesOf(chunk)) {
      if (destinations[listed.first] < 0 && destinations[listed.second] < 0 &&
          ghostAt(listed.second) == nullptr) {
        continue;
      }
      for (const PairTouch& touch : {listed, listed.turned()}) {
        if (chunks.of(touch.first) == chunk && spheres_[touch.first].id >= 0) {
          found[chunk].push_back(
              {spheres_[touch.first].id, globalIdAt(touch.second), touch.memory});
        }
      }
    }
  });
  for (int chunk = 0; chunk < chunks.count(); ++chunk) {
    loosePairs_.insert(loosePairs_.end(), found[chunk].begin(), found[chunk].end());
    for (const WallTouch& touch : touches_.of(chunk)) {
      if (destinations[touch.sphere] >= 0) {
        looseWalls_.emplace_back(touch).sphere = spheres_[touch.sphere].id;
      }
    }
  }
}

std::map<int, MigrationPacket> ContactSystem::sendOff(
    const std::function<int(const Sphere&)>& destinationOf, int threads) {
  std::vector<int> destinations(spheres_.count());
  std::transform(spheres_.all.begin(), spheres_.all.end(), destinations.begin(),
                 [&](const Sphere& sphere) { return sphere.id < 0 ? -1 : destinationOf(sphere); });
  setTouchesAside(destinations, threads);

  std::map<int, MigrationPacket> packets;
  const auto passOn = [&](auto& touches, auto list, auto sphere) {
    for (auto& touch : std::exchange(touches, {})) {
      if (const int destination = destinations[slots_[touch.*sphere]]; destination < 0) {
        touches.push_back(touch);
      } else {
        touch.*sphere = names_.globalId(touch.*sphere);
        (packets[destination].*list).push_back(touch);
      }
    }
  };
  passOn(loosePairs_, &MigrationPacket::pairs, &PairTouch::first);
  passOn(looseWalls_, &MigrationPacket::walls, &WallTouch::sphere);

  std::vector<int> leaving = leaving_;
  std::sort(leaving.begin(), leaving.end());
  for (int slot = 0; slot < static_cast<int>(destinations.size()); ++slot) {
    if (destinations[slot] >= 0) {
      packets[destinations[slot]].migrants.push_back(migrantAt(slot, leaving));
      drop(spheres_[slot].id);
    }
  }
  return packets;
}

void ContactSystem::takeIn(MigrationPacket packet, const std::function<int(int)>& idOf) {
  const std::size_t count = spheres_.all.size() + packet.migrants.size();
  reserveTightly(spheres_.all, count);
  growTightly(spheres_.loads, count);
  growTightly(liquid_.states(), state_.hasLiquid ? count : 0);
  // All ranks choose the step by it, and a periodic side may have changed a migrant's velocity.
  const Spread agreed = state_.velocities;
  for (Migrant& migrant : packet.migrants) {
    const int id = migrant.sphere.id = idOf(migrant.sphere.id);
    growTightly(slots_, id + 1, -1);
    add(migrant.sphere);
    loadOf(id) = migrant.load;
    if (state_.hasLiquid) {
      liquid_.states()[slots_[id]] = migrant.liquid;
    }
    if (migrant.touchesOutlet) {
      leaving_.push_back(id);
    }
  }
  state_.velocities = agreed;
  for (const PairTouch& touch : packet.pairs) {
    loosePairs_.emplace_back(touch).first = idOf(touch.first);
  }
  for (const WallTouch& touch : packet.walls) {
    looseWalls_.emplace_back(touch).sphere = idOf(touch.sphere);
  }
}

void ContactSystem::takeUpLooseTouches() {
  std::unordered_map<int, std::vector<int>> copies;
  for (const PairTouch& touch : loosePairs_) {
    copies.try_emplace(touch.second);
  }
  for (int slot = 0; slot < spheres_.count() && !copies.empty(); ++slot) {
    if (const auto found = copies.find(globalIdAt(slot)); found != copies.end()) {
      found->second.push_back(slot);
    }
  }
  for (const PairTouch& loose : std::exchange(loosePairs_, {})) {
    const int own = slots_[loose.first];
    const auto distanceTo = [&](int slot) {
      return (spheres_[slot].position - spheres_[own].position).squaredNorm();
    };
    if (const std::vector<int>& slots = copies[loose.second]; !slots.empty()) {
      const int nearest = *std::min_element(
          slots.begin(), slots.end(), [&](int a, int b) { return distanceTo(a) < distanceTo(b); });
      pairs_.carry(spheres_.chunks.of(own), {own, nearest, loose.memory});
    }
  }
  for (WallTouch touch : std::exchange(looseWalls_, {})) {
    touch.sphere = slots_[touch.sphere];
    touches_.of(spheres_.chunks.of(touch.sphere)).push_back(touch);
  }
}

// Those that reach into `around`, and into one of the `wanted` boxes if there are any.
void ContactSystem::offerGhosts(bool isToItself, const Box& around, const BoxTree* wanted,
                                Buffer& buffer) const {
  const std::vector<PeriodicCell::Image> images = cell_.neighbours();
  for (int slot = 0; slot < spheres_.chunks.slots; ++slot) {
    const Sphere& sphere = spheres_[slot];
    for (std::size_t i = isToItself ? 1 : 0; i < images.size(); ++i) {
      const Vector3 place = sphere.position + cell_.shiftOf(images[i]);
      if (const Box box = widened(Box(place), reachOf(sphere));
          box.intersects(around) && (wanted == nullptr || wanted->meets(box))) {
        Sphere copy = sphere;
        copy.position = place;
        copy.velocity += cell_.velocityOf(images[i]);
        buffer.put(copy);
        buffer.put(Ghost{names_.globalId(sphere.id), names_.ranks.rank(), slot, images[i]});
      }
    }
  }
}

// Ranks tell each other where their spheres are, since a lattice stays with its rank wherever it
// goes.
void ContactSystem::exchangeGhosts() {
  const Ranks& ranks = names_.ranks;
  std::vector<Box> boxes((spheres_.count() + spheresInBox - 1) / spheresInBox);
  Box own;
  for (int slot = 0; slot < spheres_.count(); ++slot) {
    const Sphere& sphere = spheres_[slot];
    own.extend(boxes[slot / spheresInBox].extend(
        widened(Box(sphere.position), reachOf(sphere) + state_.skin)));
  }
  std::vector<Box> ofRanks;
  for (const auto& [low, high] : ranks.gather(std::vector{std::pair(own.min(), own.max())})) {
    ofRanks.emplace_back(low, high);
  }
  const std::vector<PeriodicCell::Image> images = cell_.neighbours();
  const auto meets = [&](const Box& box, int rank) {
    return std::any_of(images.begin(), images.end(), [&](const PeriodicCell::Image& image) {
      return box.translated(cell_.shiftOf(image)).intersects(ofRanks[rank]);
    });
  };
  Mailbox mailbox;
  for (int rank = 0; rank < ranks.count(); ++rank) {
    const bool isNear = rank != ranks.rank() && meets(own, rank);
    for (std::size_t i = 0; i < boxes.size() && isNear; ++i) {
      if (meets(boxes[i], rank)) {
        mailbox[rank].put(segment(boxes[i].min(), boxes[i].max()));
      }
    }
  }

  for (auto& [rank, buffer] : ranks.exchange(std::exchange(mailbox, {}))) {
    std::vector<Facet> wanted(buffer.bytes.size() / sizeof(Facet));
    buffer.take(wanted.data(), wanted.size());
    const BoxTree tree(wanted);
    offerGhosts(false, ofRanks[rank], &tree, mailbox[rank]);
  }
  if (cell_.exists()) {
    offerGhosts(true, own, nullptr, mailbox[ranks.rank()]);
  }
  for (auto& [rank, buffer] : ranks.exchange(std::move(mailbox))) {
    reserveTightly(spheres_.all, spheres_.all.size() + buffer.bytes.size() / sizeof(Sphere));
    while (buffer.hasMore()) {
      spheres_.all.emplace_back(buffer.take<Sphere>()).id = -1;
      ghosts_.push_back(buffer.take<Ghost>());
    }
  }
  linkGhosts();
}

void ContactSystem::linkGhosts() {
  std::vector<Halo::Copy> copies;
  copies.reserve(ghosts_.size());
  for (const Ghost& ghost : ghosts_) {
    requireWithin(ghost.owner, names_.ranks.count());
    copies.push_back(
        {spheres_.chunks.slots + static_cast<int>(copies.size()), ghost.owner, ghost.ownersSlot});
  }
  halo_ = {names_.ranks, copies, [&](int slot) {
             requireWithin(slot, spheres_.chunks.slots);
             return slot;
           }};
}

void ContactSystem::moveGhosts() {
  halo_.refresh(
      [&](int slot) {
        const Sphere& sphere = spheres_[slot];
        return GhostMotion{sphere.position, sphere.velocity, sphere.spin, sphere.inverseMass};
      },
      [&](int slot, const GhostMotion& motion) {
        Sphere& sphere = spheres_.all[slot];
        const PeriodicCell::Image& image = ghosts_[slot - spheres_.chunks.slots].image;
        sphere.position = motion.position + cell_.shiftOf(image);
        sphere.velocity = motion.velocity + cell_.velocityOf(image);
        sphere.spin = motion.spin;
        sphere.inverseMass = motion.inverseMass;
      });
  if (!ghosts_.empty()) {
    kernels_.pack(spheres_.span(spheres_.chunks.slots, spheres_.count()));
  }
}

void ContactSystem::agree() {
  state_.isStale = touches_.noteWallsThatExist() || state_.isStale;
  Eigen::Matrix<double, 24, 1> all;
  const auto spreads = std::array{&state_.shifts, &state_.velocities, &state_.moves};
  for (int i = 0; i < 3; ++i) {
    all.segment<7>(7L * i) << -spreads[i]->low, spreads[i]->high, spreads[i]->largestSquared;
  }
  all.tail<3>() = Eigen::Array<bool, 3, 1>(state_.isStale, state_.hasLiquid, !spheres_.all.empty())
                      .cast<double>();
  names_.ranks.maximise(all.data(), all.size());
  for (int i = 0; i < 3; ++i) {
    *spreads[i] = {-all.segment<3>(7L * i), all.segment<3>(7L * i + 3), all[7L * i + 6]};
  }
  state_.isStale = all[21] > 0;
  state_.hasLiquid = all[22] > 0;
  hasSpheres_ = all[23] > 0;
}

}  // namespace pm::dem
