#include "Core/Seeding/Subdomain.h"

#include <utility>

namespace pm {
namespace {

// Particles that follow each other in a row, and have one owner.
struct RowStretch {
  std::array<int, 3> start;
  int count;
  int rank;
  int firstNumber;

  bool reaches(const std::array<int, 3>& key, int beyond) const {
    return start[0] == key[0] && start[1] == key[1] && key[2] < start[2] + count + beyond;
  }
};

}  // namespace

BodyOwnership Subdomain::assignOwners(const Points& places,
                                      const std::function<RowKey(int)>& keyOf) const {
  BodyOwnership ownership;
  if (!ranks.areSeveral()) {
    return ownership;
  }
  ownership.ranks = ranks;
  const auto ordered = [&](int particle) {
    const RowKey key = keyOf(particle);
    return std::array{key.z(), key.y(), key.x()};
  };
  const int count = static_cast<int>(places.size());
  std::vector<RowStretch> stretches;
  for (int particle = 0; particle < count; ++particle) {
    if (owns(places[particle])) {
      if (stretches.empty() || !stretches.back().reaches(ordered(particle), 1)) {
        stretches.push_back({ordered(particle), 0, ranks.rank(), 0});
      }
      ++stretches.back().count;
    }
  }
  stretches = ranks.gather(std::move(stretches));
  std::sort(stretches.begin(), stretches.end(), [](auto& a, auto& b) { return a.start < b.start; });
  for (RowStretch& stretch : stretches) {
    if (ownership.homes.empty() || ownership.homes.back().rank != stretch.rank) {
      ownership.homes.push_back({ownership.total, stretch.rank});
    }
    stretch.firstNumber = std::exchange(ownership.total, ownership.total + stretch.count);
  }

  ownership.numbers.resize(count);
  ownership.owners.resize(count);
  auto next = stretches.begin();
  for (int particle = 0, number = -1; particle < count; ++particle) {
    const std::array<int, 3> key = ordered(particle);
    next = std::find_if(next, stretches.end(), [&](auto& stretch) { return key < stretch.start; });
    const bool exists = next != stretches.begin() && next[-1].reaches(key, 0);
    number = exists ? next[-1].firstNumber + key[2] - next[-1].start[2] : number;
    ownership.numbers[particle] = number;
    ownership.owners[particle] = exists ? next[-1].rank : BodyOwnership::nobody;
  }
  return ownership;
}

}  // namespace pm
