#pragma once

#include "Core/Backends/Cuda/Algorithms.h"
#include "Core/Backends/Cuda/SphereView.h"

// The spheres that each may touch, and what their contacts remember. A pair is listed by both.
namespace pm::PM_THREAD_LANES {

struct Partner {
  unsigned slot : 31;
  unsigned isRemembered : 1;  ///< If not, its memory is not set.
};

/// As the sphere that lists the pair sees it.
struct alignas(32) PairMemory {
  dem::law::Memory<float> memory;
};

/// The lists of a team's spheres are interleaved, so that its members read side by side.
struct PartnerView {
  int* counts;
  int* firstRows;  ///< By team.
  Partner* partners;
  PairMemory* memories;
  int sphereCount;

  PM_PORTABLE std::int64_t entry(int slot, int number) const {
    return (std::int64_t{firstRows[slot / teamSize]} + number) * teamSize + slot % teamSize;
  }
  PM_PORTABLE void set(int slot, int number, int other,
                       const dem::law::Memory<float>& memory) const {
    const bool isRemembered = memory.forgiven >= 0;
    partners[entry(slot, number)] = {static_cast<unsigned>(other), isRemembered ? 1U : 0U};
    if (isRemembered) {
      memories[entry(slot, number)] = {memory};
    }
  }
  PM_PORTABLE dem::law::Memory<float> memoryAt(std::int64_t entry) const {
    return (partners[entry].isRemembered != 0 ? memories[entry] : PairMemory()).memory;
  }
};

struct RowCountThread {
  PartnerView lists;

  PM_PORTABLE void operator()(int team) const {
    int rows = 0;
    for (int slot = team * teamSize; slot < std::min((team + 1) * teamSize, lists.sphereCount);
         ++slot) {
      rows = std::max(rows, lists.counts[slot]);
    }
    lists.firstRows[team] = rows;
  }
};

/// First it counts a pair with both of its spheres, and then lists it.
struct EnterPairThread {
  const dem::PairTouch* pairs;
  PartnerView lists;
  bool counts;

  PM_PORTABLE void operator()(int index) const {
    for (const dem::PairTouch& pair : {pairs[index], pairs[index].turned()}) {
      const int number = addAtomically(lists.counts + pair.first, 1);
      if (!counts) {
        lists.set(pair.first, number, pair.second, pair.memory);
      }
    }
  }
};

/// First it counts the pairs that a sphere lists on the host: with higher slots, and with those of
/// earlier chunks. Once the counts are summed it copies them.
struct CopyPairsThread {
  PartnerView lists;
  bool withApart;
  int chunkSize;
  int* firsts;
  dem::PairTouch* pairs;

  PM_PORTABLE void operator()(int slot) const {
    int count = 0;
    for (int number = 0; number < lists.counts[slot]; ++number) {
      const std::int64_t entry = lists.entry(slot, number);
      const auto other = static_cast<int>(lists.partners[entry].slot);
      if ((other > slot || other < slot - slot % chunkSize) &&
          (withApart || lists.partners[entry].isRemembered != 0)) {
        if (pairs != nullptr) {
          pairs[firsts[slot] + count] = {slot, other, lists.memoryAt(entry)};
        }
        ++count;
      }
    }
    if (pairs == nullptr) {
      firsts[slot] = count;
    }
  }
};

class PartnerLists {
 public:
  /// With no partners yet.
  void begin(int sphereCount) { counts_.assign(sphereCount, 0); }

  /// Once they are counted. Returns whether there are any.
  bool makeRoom(Algorithms& algorithms) {
    firstRows_.makeRoom(dividedUp(counts_.count(), teamSize) + 1);
    launchThreads(firstRows_.count(), RowCountThread{view()});
    partners_.makeRoom(std::size_t{teamSize} * algorithms.sumCounts(firstRows_));
    memories_.makeRoom(partners_.size());
    return !partners_.empty();
  }

  using Parts = std::vector<std::vector<dem::PairTouch>>;

  void upload(const Parts& parts, int sphereCount, Algorithms& algorithms) {
    DeviceArray<dem::PairTouch> given;
    given.loadParts(parts);
    begin(sphereCount);
    launchThreads(given.count(), EnterPairThread{given.raw(), view(), true});
    makeRoom(algorithms);
    begin(sphereCount);
    launchThreads(given.count(), EnterPairThread{given.raw(), view(), false});
  }

  Parts download(bool withApart, int chunkSize, int threads, Algorithms& algorithms) {
    DeviceArray<int> firsts;
    firsts.resize(counts_.size() + 1);
    launchThreads(counts_.count(),
                  CopyPairsThread{view(), withApart, chunkSize, firsts.raw(), nullptr});
    DeviceArray<dem::PairTouch> pairs;
    pairs.makeRoom(algorithms.sumCounts(firsts));
    launchThreads(pairs.empty() ? 0 : counts_.count(),
                  CopyPairsThread{view(), withApart, chunkSize, firsts.raw(), pairs.raw()});
    const std::vector<int> bySlot = firsts.onHost();
    Parts parts(dividedUp(counts_.count(), chunkSize));
    // The first touch of the memory takes longer than the copy.
    parallelFor(static_cast<int>(parts.size()), threads, [&](int chunk) {
      const int first = chunk * chunkSize;
      parts[chunk].resize(bySlot[std::min(first + chunkSize, counts_.count())] - bySlot[first]);
    });
    pairs.copyToParts(parts);
    return parts;
  }

  PartnerView view() {
    return {counts_.raw(), firstRows_.raw(), partners_.raw(), memories_.raw(), counts_.count()};
  }

 private:
  DeviceArray<int> counts_, firstRows_;
  DeviceArray<Partner> partners_;
  DeviceArray<PairMemory> memories_;
};

}  // namespace pm::PM_THREAD_LANES
