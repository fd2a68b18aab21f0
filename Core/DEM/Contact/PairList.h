#pragma once

#include "Core/DEM/Contact/Kernels.h"
#include "Core/DEM/Contact/PairTouch.h"
#include "Core/DEM/Contact/Sphere.h"

namespace pm::dem {

/// The pairs of one chunk, as the kernels take them. A pair across two chunks is in both lists,
/// the same way round, so that both find the same force.
class PairList {
 public:
  /// `pairs` are in order of their own sphere.
  void fill(const Spheres& spheres, int chunk, const std::vector<Pair>& pairs,
            const std::vector<PairTouch>& touches, const ContactUnits& units, double skin);

  int size() const { return static_cast<int>(ends_.size() / 2); }
  std::vector<PairTouch> touches(bool withApart = false) const;

  /// Sets the loads of the chunk's spheres.
  void findLoads(const ContactKernels& kernels, const ContactUnits& units, double step,
                 Spheres& spheres);

  /// Each contact is shown by the chunk of its first sphere.
  std::vector<ShownContact> show(const ContactKernels& kernels, const ContactUnits& units,
                                 const Spheres& spheres) const;

  /// In the order in which the kernels take them, the lower slot first.
  std::vector<Pair> pairs() const;
  /// The same as fill(), for `pairs` that are in that order already.
  void fillInOrder(const Spheres& spheres, int chunk, const std::vector<Pair>& pairs,
                   const std::vector<PairTouch>& touches, const ContactUnits& units);

 private:
  // The balls are the chunk's spheres, two that the padding joins, and then those of other chunks.
  int ownCount() const { return range_.end - range_.first; }
  int ballCount() const { return ownCount() + 2 + static_cast<int>(foreignSlots_.size()); }
  int slotOf(int pair, int side) const;

  void setConstants(const Spheres& spheres, const ContactUnits& units);
  void recall(const std::vector<PairTouch>& touches);
  bool rolls() const { return range_.rolls; }
  template <class Floats, class Memory, class Visit>
  void forMemory(Floats& rows, int pair, Memory& memory, const Visit& visit) const;
  PairTask taskFor(const ContactUnits& units, const Spheres& spheres) const;

  struct {
    int first = 0;
    int end = 0;
    bool rolls = false;
  } range_;
  std::vector<int> foreignSlots_;  ///< The slots of other chunks.
  std::vector<int> ends_;
  std::array<std::vector<float>, law::constantCount> constants_;
  std::vector<float> memory_;
};

/// The law's constants for two spheres.
law::Joint<double> jointOf(const Spheres& spheres, int first, int second);

}  // namespace pm::dem
