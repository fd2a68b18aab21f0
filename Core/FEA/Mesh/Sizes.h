#pragma once

#include <optional>

#include "Core/Math/BoxTree.h"

namespace pm::fea {

/// How fast the size of elements may grow with distance.
constexpr double sizeGrowth(int dimension) { return dimension == 2 ? 0.25 : 0.5; }

/// Sizes that some places ask for. Away from them the size may grow.
class SizeRequests {
 public:
  void add(const Vector3& place, double size);

  /// Call it once, after the last add().
  void finish();

  /// Infinite if there are none.
  double at(const Vector3& place, int dimension) const;

 private:
  Points places_;
  std::vector<double> sizes_;
  std::optional<BoxTree> tree_;
};

/// Sizes all over a body, interpolated between the corner nodes of an earlier mesh.
class SizeField {
 public:
  /// Infinite everywhere.
  SizeField() = default;
  SizeField(const Points& places, std::vector<double> sizes);

  double at(const Vector3& place) const;

 private:
  std::vector<double> sizes_;
  std::optional<BoxTree> tree_;
};

}  // namespace pm::fea
