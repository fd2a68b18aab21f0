#include "Core/DEM/Contact/PairContacts.h"

#include <map>
#include <utility>

#include "Core/Platform/Threads.h"

namespace pm::dem {
namespace {

// They are powers of two, which round nothing.
ContactUnits unitsOfSphere(const Spheres& spheres, int slot) {
  const auto rounded = [](double value) { return std::ldexp(1.0, std::ilogb(value)); };
  const Sphere& sphere = spheres[slot];
  const law::Joint<double> joint = jointOf(spheres, slot, slot);
  const double stiffness = joint[law::Linear] + joint[law::Hertz] * std::sqrt(sphere.radius);
  return {rounded(sphere.radius), rounded(1 / sphere.inverseMass),
          rounded(1 / std::sqrt(stiffness * sphere.inverseMass))};
}

}  // namespace

ContactUnits unitsFor(const Spheres& spheres, const Ranks& ranks) {
  const std::vector<ContactUnits> offered =
      ranks.gather(spheres.count() > 0 ? std::vector{unitsOfSphere(spheres, spheres.count() / 2)}
                                       : std::vector<ContactUnits>());
  return offered.empty() ? ContactUnits() : offered[offered.size() / 2];
}

void PairContacts::relabel(const std::vector<int>& newSlots, const Spheres& spheres, int threads) {
  // By old chunk, and then by new one.
  const Chunks& chunks = spheres.chunks;
  std::vector<std::map<int, std::vector<PairTouch>>> moved(lists_.size());
  parallelFor(static_cast<int>(lists_.size()), threads, [&](int chunk) {
    for (const PairTouch& before : std::exchange(lists_[chunk], {}).touches()) {
      const PairTouch touch =
          PairTouch{newSlots[before.first], newSlots[before.second], before.memory}.ordered();
      if (before.first >= listed_.first(chunk) && touch.first >= 0) {
        moved[chunk][chunks.of(touch.first)].push_back(touch);
        if (chunks.of(touch.second) != chunks.of(touch.first)) {
          moved[chunk][chunks.of(touch.second)].push_back(touch);
        }
      }
    }
  });
  carried_.assign(chunks.count(), {});
  for (auto& parcels : moved) {
    for (auto& [chunk, touches] : parcels) {
      carried_[chunk].push_back(std::move(touches));
    }
  }
  lists_.assign(chunks.count(), {});
  listed_ = chunks;
  travel_ = 0;
}

void PairContacts::carry(int chunk, const PairTouch& touch) {
  if (carried_[chunk].empty()) {
    carried_[chunk].emplace_back();
  }
  carried_[chunk].back().push_back(touch.ordered());
}

std::vector<PairTouch> PairContacts::takeTouches(int chunk) {
  std::vector<PairTouch> touches = lists_[chunk].touches();
  for (const std::vector<PairTouch>& parcel : std::exchange(carried_[chunk], {})) {
    touches.insert(touches.end(), parcel.begin(), parcel.end());
  }
  return touches;
}

void PairContacts::list(int chunk, const std::vector<Pair>& pairs, const Spheres& spheres,
                        double skin) {
  lists_[chunk].fill(spheres, chunk, pairs, takeTouches(chunk), skin);
}

void PairContacts::assign(std::vector<std::vector<PairTouch>> all, const Spheres& spheres,
                          double skin, int threads) {
  lists_.assign(spheres.chunks.count(), {});
  listed_ = spheres.chunks;
  parallelFor(spheres.chunks.count(), threads, [&](int chunk) {
    std::vector<PairTouch> touches = std::move(all[chunk]);
    std::vector<Pair> pairs;
    pairs.reserve(touches.size());
    for (PairTouch& touch : touches) {
      pairs.push_back({touch.first, touch.second});
      touch = touch.ordered();
    }
    lists_[chunk].fill(spheres, chunk, pairs, touches, skin);
  });
}

void PairContacts::revise(int chunk, const Spheres& spheres, double skin,
                          const std::function<void(PairTouch&)>& change) {
  std::vector<PairTouch> touches = lists_[chunk].touches(true);
  std::for_each(touches.begin(), touches.end(), change);
  touches.erase(std::remove_if(touches.begin(), touches.end(),
                               [](const PairTouch& touch) { return touch.memory.forgiven < 0; }),
                touches.end());
  lists_[chunk].fill(spheres, chunk, lists_[chunk].pairs(), touches, skin);
}

bool PairContacts::hasPairs() const {
  return std::any_of(lists_.begin(), lists_.end(), [](auto& list) { return !list.isEmpty(); });
}

void PairContacts::transferLists(const Archive& archive, const Spheres& spheres) {
  std::vector<std::vector<Pair>> pairs;
  std::vector<int> closeCounts;
  for (const PairList& list : lists_) {
    pairs.push_back(list.pairs());
    closeCounts.push_back(list.closeCount());
  }
  archive.layout("Pairs").nested("", pairs);
  // Without a count, all are taken for close.
  archive.layout("ClosePairs").fixed("Count", closeCounts, -1);
  requireFit(pairs.size() == lists_.size());
  const Chunks& chunks = spheres.chunks;
  for (int chunk = 0; chunk < chunks.count() && archive.isReading(); ++chunk) {
    for (const auto [low, high] : pairs[chunk]) {
      requireWithin(low, high);
      requireWithin(high, spheres.count());
      requireWithin(low >= chunks.first(chunk) ? low : high, chunks.end(chunk),
                    chunks.first(chunk));
    }
    const int count = static_cast<int>(pairs[chunk].size());
    requireWithin(closeCounts[chunk], count + 1, -1);
    lists_[chunk].fillInOrder(spheres, chunk, pairs[chunk],
                              closeCounts[chunk] < 0 ? count : closeCounts[chunk],
                              takeTouches(chunk));
  }
}

}  // namespace pm::dem
