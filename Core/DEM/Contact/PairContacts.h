#pragma once

#include <functional>

#include "Core/DEM/Contact/Sphere.h"
#include "Core/Simulation/Checkpoint.h"

namespace pm::dem {

/// The contacts between spheres, but for those between two drops of liquid.
class PairContacts {
 public:
  /// Carries the contacts over to new slots, and empties the lists of pairs. `newSlots` is
  /// negative for a sphere that has left.
  void relabel(const std::vector<int>& newSlots, const Chunks& chunks, int threads);

  /// Those that may touch before the next relabelling, in rising order.
  std::vector<Pair>& pairsOf(int chunk) { return pairs_[chunk]; }

  bool hasPairs() const;

  /// Adds to the loads of one chunk's spheres, a time `step` after the last call.
  void addForces(int chunk, double step, Spheres& spheres);

  void forEachContact(const Spheres& spheres,
                      const std::function<void(const ShownContact&)>& visit) const;

  void transferState(Archive& archive);

 private:
  struct Touch {
    Pair pair;
    ContactMemory memory;
  };

  std::vector<std::vector<Pair>> pairs_;
  std::vector<std::vector<Touch>> touches_;  ///< Of the pairs that overlap, in the same order.
};

}  // namespace pm::dem
