#pragma once

#include "Core/Seeding/Seed.h"

namespace pm::dem {

/// The lattice that covers a solid: equilateral triangles or cubes, and their corners. A cell that
/// the boundary cuts counts by its share inside, so a corner may lie just outside the solid.
class LatticeSites {
 public:
  /// If `compact`, a cell that lies mostly outside gives its share to a fuller neighbour.
  LatticeSites(const Seed& seed, double spacing, int threads, bool compact = false);

  const std::vector<CutCell>& cells() const { return cells_; }

  /// Cells that are visited at once share no site, nor do their neighbours. The order in which a
  /// site's cells come does not depend on the threads.
  void forEachCell(int threads, const std::function<void(const CutCell&)>& visit) const;
  const CutCell* cellAt(const Eigen::Vector3i& index) const;  ///< Null if there is none.
  int cornerCount() const { return tiling_.triangular ? 3 : 8; }

  /// Of a whole cell, thickness included.
  double cellVolume() const { return cellVolume_; }

  /// The sites at a cell's corners. Bit a of a cube's corner number is its side along axis a.
  std::array<int, 8> cornersOf(const CutCell& cell) const;

  /// Each site with its part of the cells' volume; masses are left to the caller.
  SeededBody particles(int threads) const;

  RowKey keyOf(int site) const {
    return {tiling_.triangular ? sites_[site].x() >> 1 : sites_[site].x(), sites_[site].y(),
            sites_[site].z()};
  }

  /// The corners of the cell at a point of the surface, with linear weights.
  std::vector<Share> cornersAt(const Vector3& point, const Vector3& outward) const;

 private:
  Eigen::Vector3i cornerIndex(const Eigen::Vector3i& cell, int corner) const;
  int siteAt(const Eigen::Vector3i& index) const;

  Subdomain subdomain_;
  double spacing_;
  Tiling tiling_;
  double cellVolume_;
  std::vector<CutCell> cells_;
  std::vector<Eigen::Vector3i> sites_;
  Eigen::Array2i rowCounts_ = {0, 0};  ///< Along y and z.
  std::vector<int> rowStarts_;
};

}  // namespace pm::dem
