#pragma once

#include <map>

#include "Core/Seeding/Seed.h"

namespace pm::mpm {

/// A body in boxes that are a whole fraction of a cell of its grid, and what its supports hold of
/// them.
class SubCells {
 public:
  /// A part of the body that a support holds, or a point of that part's border.
  struct Held {
    int support;
    int subCell;
    Vector3 place;
    double size;  ///< A volume, or on a border an area.
    bool isOnBorder;
  };

  /// `grid` lies along the seed's axes.
  SubCells(const Model& model, int body, const Seed& seed, const Tiling& grid, int threads);

  int count() const { return static_cast<int>(boxes_.size()); }
  const CutCell& operator[](int number) const { return boxes_[number]; }
  int alongCell() const { return alongCell_; }
  Eigen::Vector3i cellOf(int number) const { return boxes_[number].index / alongCell_; }
  /// Of a whole one, thickness included.
  double volume() const { return seed_.depth * tiling_.step.prod(); }

  /// The share of its box that no support holds on all axes, and where that is in the model.
  double freeShare(int number) const;
  Vector3 freeCentroid(int number) const;
  const std::vector<Held>& held() const { return held_; }
  /// The last support that holds a place of the body on all axes, or −1.
  int holderAt(const Vector3& place) const;

  /// The one that holds a place in the body, or the nearest; −1 if there is none near.
  int at(const Vector3& place) const;
  /// Calls visit(one, other) for neighbours whose material is joined.
  void forEachJoin(const std::function<void(int, int)>& visit) const;

 private:
  struct Grip {
    int support;
    Region region;  // Wider by the shape's rounding.
    bool holdsAllAxes;
  };

  Points samplesOf(const CutCell& box) const;
  void findHeldIn(int number);
  std::optional<Vector3> borderNear(const Region& region, const Vector3& place) const;

  const Seed& seed_;
  int alongCell_;
  Tiling tiling_;
  std::vector<CutCell> boxes_;
  std::vector<Grip> grips_;
  std::vector<Held> held_;
  std::map<int, Eigen::Vector4d> partlyHeld_;  // The free centroid and share.
};

}  // namespace pm::mpm
