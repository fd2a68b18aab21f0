#pragma once

#include "Core/DEM/Contact/PairList.h"

#include "Core/Parallel/Ranks.h"
#include "Core/State/Archive.h"

namespace pm::dem {

/// Those in which a typical contact of these spheres is near 1. All ranks call it.
ContactUnits unitsFor(const Spheres& spheres, const Ranks& ranks);

/// The contacts between spheres, but for those between two drops of liquid.
class PairContacts {
 public:
  explicit PairContacts(const ContactKernels& kernels) : kernels_(kernels) {}

  /// Carries the contacts over to new slots, after which each chunk needs its list. `newSlots` is
  /// negative for a sphere that has left.
  void relabel(const std::vector<int>& newSlots, const Spheres& spheres, int threads);

  /// Adds one more, between relabelling and listing.
  void carry(int chunk, const PairTouch& touch);
  std::vector<PairTouch> touchesOf(int chunk, bool withApart = false) const {
    return lists_[chunk].touches(withApart);
  }

  /// Takes the pairs that may touch until the next call, in order of their own sphere.
  void list(int chunk, const std::vector<Pair>& pairs, const Spheres& spheres, double skin);

  void prune(int chunk) { lists_[chunk].prune(); }

  bool hasPairs() const;

  /// Lists these pairs and no others. They come by chunk, with the chunk's own sphere first.
  void assign(std::vector<std::vector<PairTouch>> all, const Spheres& spheres, double skin,
              int threads);

  /// Lets `change` alter the memory of each pair that a chunk lists, whether it touches or not.
  void revise(int chunk, const Spheres& spheres, double skin,
              const std::function<void(PairTouch&)>& change);

  /// No two spheres have come nearer by more than this since the last call.
  void addTravel(double length, const Spheres& spheres) {
    travel_ += length / spheres.units.length;
  }

  /// As PairList::findLoads, a time `step` after the last call.
  int findLoads(int chunk, double step, Spheres& spheres) {
    return lists_[chunk].findLoads(kernels_, step, travel_, spheres);
  }

  std::vector<ShownContact> show(int chunk, const Spheres& spheres) const {
    return lists_[chunk].show(kernels_, spheres);
  }

  void clear() { lists_.clear(); }
  /// Which pairs are listed. Reading takes the place of list().
  void transferLists(const Archive& archive, const Spheres& spheres);

 private:
  std::vector<PairTouch> takeTouches(int chunk);

  const ContactKernels& kernels_;
  std::vector<PairList> lists_;
  Chunks listed_;
  double travel_ = 0;

  /// By chunk, some parcels, from relabelling until listing.
  std::vector<std::vector<std::vector<PairTouch>>> carried_;
};

}  // namespace pm::dem
