#pragma once

#include "Core/Bodies/MovingWall.h"
#include "Core/State/Archive.h"
#include "Core/Stepping/Frame.h"

namespace pm {

/// The mean force on each unit of the walls' area, from impulses at points.
///
/// Those are gathered on a sparse lattice that moves with each wall, and handed from there to its
/// facets by the same weights. That keeps the total and an even pressure, whatever the size of the
/// facets. Faces that look different ways are kept apart, as at a corner or on a thin plate.
class WallTractions {
 public:
  /// The wall, and the node's place in its lattice.
  using Node = std::array<std::int64_t, 4>;
  /// In the model's axes, and in those that turn with the wall.
  using Load = Eigen::Matrix<double, 6, 1>;
  struct Share {
    Node node;
    int side;  ///< Twice the axis that the faces look along, and 1 more if they look down it.
    Load load;

    template <class Visit>
    void forColumns(Visit& visit) {
      visit("Node", node);
      visit("Side", side);
      visit("Force", load);
    }
  };

  /// It refers to the model and its walls. A load is spread over about `spacing` to each side.
  WallTractions(const Model& model, const MovingWalls& walls, double spacing);

  /// Adds to `shares` an impulse at a place on a wall, where that is now. `normal` is the facet's.
  void spread(int wall, const Vector3& place, const Vector3& normal, const Vector3& impulse,
              std::vector<Share>& shares) const;
  void add(const std::vector<Share>& shares);
  /// Takes the mean of what has been added, and starts anew.
  void finish(double duration);

  /// Pressure, ShearStress and Traction of that mean, as Frame::facetArrays.
  std::vector<Array> describe(const Ranks& ranks, int threads) const;
  void transferState(const Archive& archive);

 private:
  const Model& model_;
  const MovingWalls& walls_;
  double spacing_;
  std::map<std::pair<Node, int>, Load> impulses_;
  std::vector<Share> forces_;
};

}  // namespace pm
