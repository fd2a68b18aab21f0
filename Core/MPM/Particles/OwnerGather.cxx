#include "Core/MPM/Particles/OwnerGather.h"

#include "Core/Platform/Threads.h"

namespace pm::mpm {

OwnerGather::OwnerGather(const ParticleStore& store, const GlobalIds& globalIds, int threads)
    : store_(store), returned_(store.emptied()), locations_(globalIds.count(), nowhere) {
  const std::vector<Run>& runs = store.runs();
  std::vector<std::map<int, std::vector<int>>> away(runs.size());
  parallelFor(static_cast<int>(runs.size()), threads, [&](int number) {
    for (int slot = runs[number].first; slot < runs[number].first + runs[number].count; ++slot) {
      if (store.idOf(slot) >= globalIds.total()) {
        continue;
      }
      const int index = globalIds.indexOf(store.idOf(slot));
      if (index >= 0 && globalIds.owns(index)) {
        locations_[index] = slot;
      } else {
        away[number][globalIds.homeOf(store.idOf(slot))].push_back(slot);
      }
    }
  });
  Mailbox mailbox;
  for (std::size_t number = 0; number < runs.size(); ++number) {
    for (const auto& [home, slots] : away[number]) {
      store.pack(runs[number], slots, mailbox[home]);
    }
  }
  returned_.append(globalIds.ranks().exchange(std::move(mailbox)));
  for (const Run& run : returned_.runs()) {
    for (int slot = run.first; slot < run.first + run.count; ++slot) {
      locations_[globalIds.indexOf(returned_.idOf(slot))] = ~slot;
    }
  }
}

template <class Value>
std::vector<Value> fetchFromHome(const std::vector<Value>& values, const ParticleStore& store,
                                 const GlobalIds& globalIds) {
  std::vector<Value> bySlot(store.slotCount());
  std::vector<Halo::Copy> elsewhere;
  for (int slot = 0; slot < store.slotCount(); ++slot) {
    const int id = store.idOf(slot);
    if (id >= globalIds.total()) {
      continue;
    }
    if (const int index = globalIds.indexOf(id); index >= 0 && globalIds.owns(index)) {
      bySlot[slot] = values[index];
    } else {
      elsewhere.push_back({slot, globalIds.homeOf(id), id});
    }
  }
  Halo(globalIds.ranks(), elsewhere, [&](int id) { return globalIds.indexOf(id); })
      .refresh([&](int index) { return values[index]; },
               [&](int slot, Value value) { bySlot[slot] = value; });
  return bySlot;
}

template std::vector<int> fetchFromHome(const std::vector<int>&, const ParticleStore&,
                                        const GlobalIds&);
template std::vector<float> fetchFromHome(const std::vector<float>&, const ParticleStore&,
                                          const GlobalIds&);

}  // namespace pm::mpm
