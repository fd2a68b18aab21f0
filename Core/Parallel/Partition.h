#pragma once

#include "Core/Parallel/Ranks.h"
#include "Core/State/Archive.h"

namespace pm {

/// Some of the work, and where it is.
struct WorkSample {
  Vector3 place;
  double weight;
};

/// All of space in boxes, one for each rank, by recursive bisection (Berger and Bokhari 1987).
/// Places on a cut are divided by their other coordinates, so that a layer can be shared.
class Partition {
 public:
  /// It is all the first rank's.
  Partition() = default;
  Partition(std::vector<WorkSample> samples, int rankCount);

  int ownerOf(const Vector3& place) const;
  /// With its faces. It is out of reach for a rank that has no room.
  Box boxOf(int rank) const;
  std::vector<int> ranksOverlapping(const Box& box) const;

  /// Draws the boxes anew if the work has grown uneven. `samples` are those that this rank holds.
  void rebalance(const Ranks& ranks, const std::vector<WorkSample>& samples);

  void transferCuts(const Archive& archive, int mostRanks, const std::string& name = "Partition");

 private:
  struct Cut {
    int axis = 0;
    Vector3 through = Vector3::Constant(HUGE_VAL);
    bool hasBelow(const Vector3& place) const;

    template <class Visit>
    void forColumns(Visit& visit) {
      visit("Axis", axis);
      visit("Through", through);
    }
  };
  int rankCount() const { return static_cast<int>(cuts_.size()) + 1; }

  /// Cut i parts the ranks up to i from those after it.
  std::vector<Cut> cuts_;
  double unevenness_ = 0;  ///< The largest share over the mean, when the cuts were made.
};

}  // namespace pm
