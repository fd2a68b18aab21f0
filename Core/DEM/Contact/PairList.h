#pragma once

#include "Core/DEM/Contact/Spheres.h"

namespace pm::dem {

/// The pairs of one chunk, as the kernels take them. A pair across two chunks is in both lists,
/// the same way round, so that both find the same force.
///
/// Only the close pairs go through the law. The others wait in order of their gaps, are measured
/// when the spheres may have travelled that far, and join the close ones when they meet.
class PairList {
 public:
  void fill(const Spheres& spheres, int chunk, const std::vector<Pair>& pairs,
            const std::vector<PairTouch>& touches, double skin);

  bool isEmpty() const { return closeCount_ == 0 && waitingEnds_.empty(); }
  std::vector<PairTouch> touches(bool withApart = false) const;

  /// Sets the loads of the chunk's spheres, and returns the slot of the one that asks for the
  /// shortest step. `travel` is as in GapTask.
  int findLoads(const ContactKernels& kernels, double step, double travel, Spheres& spheres);

  /// Lets the close pairs that have parted wait again, if they are many.
  void prune();

  std::vector<ShownContact> show(const ContactKernels& kernels, const Spheres& spheres) const;

  /// In the order in which the kernels take them, the lower slot first, and the close ones first.
  std::vector<Pair> pairs() const;
  int closeCount() const { return closeCount_; }
  /// The same as fill(), for `pairs` that are in that order already.
  void fillInOrder(const Spheres& spheres, int chunk, const std::vector<Pair>& pairs,
                   int closeCount, const std::vector<PairTouch>& touches);

 private:
  bool rolls() const { return parts_ != law::Parts::Sliding; }
  int paddedCount() const { return static_cast<int>(ends_.size() / 2); }
  Pair closePair(std::ptrdiff_t pair) const { return {ends_[2 * pair], ends_[2 * pair + 1]}; }
  void addClose(const Spheres& spheres, const Pair* pairs, int count);
  void addConstants(const Spheres& spheres, int first);
  void recall(const std::vector<PairTouch>& touches);
  void admitClose(const ContactKernels& kernels, double travel, const Spheres& spheres);
  template <class Floats, class Memory, class Visit>
  void forMemory(Floats& rows, int pair, Memory& memory, const Visit& visit) const;
  PairTask taskFor(const Spheres& spheres) const;

  int firstSlot_ = 0;
  int slotCount_ = 0;
  law::Parts parts_ = law::Parts::Sliding;
  int closeCount_ = 0;
  std::vector<int> ends_;
  alignas(64) std::array<float, pairsInGroup> usual_[law::constantCount] = {};
  std::array<std::vector<float>, law::constantCount> constants_;  ///< Empty if all have the usual.
  AlignedVector<float> memory_;
  std::vector<int> waitingEnds_;  ///< Padding takes the place of a pair that has come close.
  std::vector<double> dues_;
};

/// The law's constants for two spheres.
law::Joint<double> jointOf(const Spheres& spheres, int first, int second);

}  // namespace pm::dem
