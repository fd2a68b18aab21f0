#pragma once

#include "Core/Math/DisjointSets.h"
#include "Core/Parallel/Halo.h"

// Sets of particles that reach across ranks. A set's label is the id of one of its particles.
namespace pm {

/// Gives each item the lowest label among all that are joined to it, on this rank or through the
/// halo.
std::vector<int> lowestLabels(std::vector<int> labels, DisjointSets& sets, const Halo& halo);

/// The items of all ranks that have one label.
struct LabelledSet {
  int label;
  int size;
  int firstId;
  int number;  ///< How many sets have a lower label.
};

class LabelledSets {
 public:
  /// For the items that this rank owns, `labelOf` gives a label under `idCount`; for others −1.
  LabelledSets(const Ranks& ranks, int itemCount, int idCount,
               const std::function<int(int)>& labelOf, const std::function<int(int)>& idOf);

  /// For a label of one of this rank's items.
  const LabelledSet& of(int label) const;
  int count() const { return count_; }

 private:
  std::vector<LabelledSet> sets_;
  int count_ = 0;
};

}  // namespace pm
