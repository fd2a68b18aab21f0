#pragma once

#include <optional>

#include "Core/Math/BoxTree.h"

namespace pm {

/// A surface, or in 2D a line, as its height along one direction.
class HeightField {
 public:
  /// `up` has length 1. Facets that stand upright are left out.
  HeightField(const std::vector<Facet>& facets, const Vector3& up, int dimension);

  bool isEmpty() const { return !tree_; }

  struct Level {
    double height;
    Vector3 slope;    ///< Its gradient.
    double distance;  ///< In plan, from the rim; 0 within it.
  };
  /// The highest above or below a place. Beyond the rim it stays as it is there.
  Level at(const Vector3& place) const;

  Vector3 inPlan(const Vector3& place) const { return place - up_.dot(place) * up_; }

 private:
  Vector3 up_;
  double rounding_ = 0;
  std::vector<Facet> plans_;
  std::vector<Level> levels_;  // At the first corner of each.
  std::optional<BoxTree> tree_;
};

}  // namespace pm
