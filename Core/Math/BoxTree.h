#pragma once

#include <memory>

#include "Core/Math/BoxNode.h"
#include "Core/Math/Geometry.h"

namespace pm {

/// Finds which of many points or facets lie near a place. Safe to query from several threads.
class BoxTree {
 public:
  explicit BoxTree(const Points& points);
  explicit BoxTree(const std::vector<Facet>& facets);

  /// The items whose bounds meet `box`, in rising order.
  std::vector<int> overlapping(const Box& box) const;

  /// Whether there is any.
  bool meets(const Box& box) const;

  /// The items whose bounds lie within `radius` of `point`, in rising order.
  std::vector<int> within(const Vector3& point, double radius) const;

  struct Neighbour {
    double distance;
    int item;
  };

  /// The `count` items nearest to `point`, or all if there are fewer; the nearest first, and of
  /// equally near ones the lowest.
  std::vector<Neighbour> nearest(const Vector3& point, int count) const;

  /// Its items count from `firstItem` there.
  void appendTo(std::vector<BoxNode>& nodes, int firstItem) const;

 private:
  struct Tree;
  std::shared_ptr<const Tree> tree_;
};

}  // namespace pm
