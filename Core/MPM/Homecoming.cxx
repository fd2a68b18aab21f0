#include "Core/MPM/Homecoming.h"

#include "Core/Numerics/Parallel.h"

namespace pm::mpm {

Homecoming::Homecoming(const ParticleStore& store, const Census& census, int threads)
    : store_(store), returned_(store.emptied()), seats_(census.count()) {
  const std::vector<Run>& runs = store.runs();
  std::vector<std::map<int, std::vector<int>>> away(runs.size());
  parallelFor(static_cast<int>(runs.size()), threads, [&](int number) {
    for (int slot = runs[number].first; slot < runs[number].first + runs[number].count; ++slot) {
      const int index = census.indexOf(store.idOf(slot));
      if (index >= 0 && census.owns(index)) {
        seats_[index] = slot;
      } else {
        away[number][census.homeOf(store.idOf(slot))].push_back(slot);
      }
    }
  });
  Post post;
  for (std::size_t number = 0; number < runs.size(); ++number) {
    for (const auto& [home, slots] : away[number]) {
      store.pack(runs[number], slots, post[home]);
    }
  }
  returned_.append(census.ranks().exchange(std::move(post)));
  for (const Run& run : returned_.runs()) {
    for (int slot = run.first; slot < run.first + run.count; ++slot) {
      seats_[census.indexOf(returned_.idOf(slot))] = ~slot;
    }
  }
}

std::vector<int> fetchFromHome(const std::vector<int>& values, const ParticleStore& store,
                               const Census& census) {
  std::vector<int> bySlot(store.slotCount());
  std::vector<Halo::Copy> guests;
  for (int slot = 0; slot < store.slotCount(); ++slot) {
    const int id = store.idOf(slot);
    if (const int index = census.indexOf(id); index >= 0 && census.owns(index)) {
      bySlot[slot] = values[index];
    } else {
      guests.push_back({slot, census.homeOf(id), id});
    }
  }
  Halo(census.ranks(), guests, [&](int id) { return census.indexOf(id); })
      .refresh([&](int index) { return values[index]; },
               [&](int slot, int value) { bySlot[slot] = value; });
  return bySlot;
}

}  // namespace pm::mpm
