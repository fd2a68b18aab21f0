#pragma once

#include <optional>

#include "Core/Seeding/Solid.h"

namespace pm {

/// The faces of a solid's narrow gaps: its cracks, and the parts of its surface that face another
/// part across less than `width` of empty space.
class Gaps {
 public:
  /// Given a window, only those in it are sure to be found.
  Gaps(const Solid& solid, double width, const std::optional<Box>& window = {}, int threads = 1);

  bool empty() const { return faces_.empty(); }
  /// The bounds of those faces that may lie in the box, each a good deal smaller than the width.
  std::vector<Box> facesIn(const Box& box) const;
  bool areWithin(const Vector3& point, double distance) const {
    return !empty() && !tree_.within(point, distance).empty();
  }
  /// That of the nearest face. It may point either way.
  Vector3 normalNear(const Vector3& point) const {
    return areaVector(faces_[tree_.nearest(point, 1).front().item], dimension_).normalized();
  }

 private:
  int dimension_;
  std::vector<Facet> faces_;
  BoxTree tree_;
};

}  // namespace pm
