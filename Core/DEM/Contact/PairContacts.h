#pragma once

#include "Core/DEM/Contact/PairList.h"

#include "Core/Parallel/Ranks.h"
#include "Core/State/Archive.h"

namespace pm::dem {

/// The contacts between spheres, but for those between two drops of liquid.
class PairContacts {
 public:
  explicit PairContacts(const ContactKernels& kernels) : kernels_(kernels) {}

  /// Carries the contacts over to new slots, after which each chunk needs its list. `newSlots` is
  /// negative for a sphere that has left.
  void relabel(const std::vector<int>& newSlots, const Spheres& spheres, const Ranks& ranks,
               int threads);

  /// Adds one more, between relabelling and listing.
  void carry(int chunk, const PairTouch& touch);
  std::vector<PairTouch> touchesOf(int chunk) const { return lists_[chunk].touches(); }

  /// Takes the pairs that may touch until the next call, in order of their own sphere.
  void list(int chunk, const std::vector<Pair>& pairs, const Spheres& spheres, double skin);

  bool hasPairs() const;

  /// Every listed pair once, whether it touches or not.
  std::vector<PairTouch> all() const;
  void assign(const std::vector<PairTouch>& all, const Spheres& spheres, double skin);

  /// Lets `change` alter the memory of each pair that a chunk lists, whether it touches or not.
  void revise(int chunk, const Spheres& spheres, const std::function<void(PairTouch&)>& change);

  /// Sets the loads of one chunk's spheres, a time `step` after the last call.
  void findLoads(int chunk, double step, Spheres& spheres) {
    lists_[chunk].findLoads(kernels_, units, step, spheres);
  }

  std::vector<ShownContact> show(int chunk, const Spheres& spheres) const {
    return lists_[chunk].show(kernels_, units, spheres);
  }

  void clear() { lists_.clear(); }
  /// Which pairs are listed. Reading takes the place of list().
  void transferLists(const Archive& archive, const Spheres& spheres);

  ContactUnits units;  ///< The same on all ranks.

 private:
  std::vector<PairTouch> takeTouches(int chunk);

  const ContactKernels& kernels_;
  std::vector<PairList> lists_;
  int listedCount_ = 0;

  /// By chunk, some parcels, from relabelling until listing.
  std::vector<std::vector<std::vector<PairTouch>>> carried_;
};

}  // namespace pm::dem
