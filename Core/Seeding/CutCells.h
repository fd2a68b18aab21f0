#pragma once

#include "Core/Seeding/Solid.h"

#include <optional>

namespace pm {

/// A tiling of space by boxes, or of the plane by triangles.
///
/// Triangles stand in strips of height step.y(). Their corners are the sites (i·step.x(),
/// j·step.y()) with i + j even, so step.x() is half a side. Triangle i of a strip is centred on
/// i·step.x().
struct Tiling {
  Vector3 origin;
  Vector3 step;
  bool triangular = false;

  Vector3 site(const Eigen::Vector3i& index) const {
    return origin + index.cast<double>().cwiseProduct(step);
  }
  static bool pointsUp(int i, int j) { return ((i + j) & 1) == 1; }
  Vector3 inSteps(const Vector3& point) const { return (point - origin).cwiseQuotient(step); }
  Eigen::Vector3i tileAt(const Vector3& point) const;
};

/// A stretch of a ray along x that lies in a solid and in one tile.
struct Chord {
  Vector3 middle;
  double length;
  double share;  ///< Of the tile.
};

/// The part of one tile that lies in a solid.
struct CutCell {
  Eigen::Vector3i index;
  double share;  ///< Exactly 1 for a whole tile.
  Vector3 centroid;
  /// What it is made of, if tiles are split and this one touches a gap; see CellPieces.h.
  std::shared_ptr<const std::vector<Chord>> chords = nullptr;
};

/// What becomes of a tile with material on both sides of a gap: one cell, or one for each side.
/// Those follow each other, and have the same index.
enum class AtGaps { Join, Split };

/// The tiles that hold more than a sliver of the solid, ordered by z, y, then x. The tiling's
/// origin must not lie above the solid's lower bounds. Given a window, only those in or beside it.
std::vector<CutCell> cutCells(const Solid& solid, const Tiling& tiling, int threads,
                              const std::optional<Box>& window = {}, AtGaps atGaps = AtGaps::Join);

/// Boxes that fit the solid's bounds, and are small enough to take its moments from.
Tiling fineTiling(const Solid& solid);

/// To about 1e-4. In 2D, the area.
double volumeOf(const Solid& solid, int threads);

}  // namespace pm
