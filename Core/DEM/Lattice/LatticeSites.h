#pragma once

#include "Core/Seeding/Seed.h"

namespace pm::dem {

/// The lattice that covers a solid: equilateral triangles or boxes, and their corners. A cell that
/// the boundary cuts counts by its share inside, so a corner may lie just outside the solid. Cells
/// on two sides of a gap each have a site of their own at a corner that they share.
class LatticeSites {
 public:
  /// If `compact`, a cell that lies mostly outside gives its share to a fuller neighbour.
  LatticeSites(const Seed& seed, double spacing, int threads, bool compact = false);

  /// Cells that are visited at once share no site, nor do their neighbours. The order in which a
  /// site's cells come does not depend on the threads.
  void forEachCell(int threads, const std::function<void(const CutCell&)>& visit) const;
  /// The cell that way from this one, if they are joined; else null.
  const CutCell* neighbourOf(const CutCell& cell, const Eigen::Vector3i& way) const;
  const std::vector<CutCell>& cells() const { return cells_; }

  /// Along the seed's axes.
  const Tiling& tiling() const { return tiling_; }
  int cornerCount() const { return tiling_.triangular ? 3 : 8; }
  /// Of a whole cell, thickness included.
  double cellVolume() const { return cellVolume_; }
  bool hasGaps() const { return !layers_.empty(); }
  /// Whether its sites may have more bonds to later ones than they would in a plain lattice.
  bool isBesideGap(const CutCell& cell) const;

  /// The sites at a cell's corners. Bit a of a box's corner number is its side along axis a.
  std::array<int, 8> cornersOf(const CutCell& cell) const;

  /// Each site with its part of the cells' volume; masses are left to the caller.
  SeededBody particles(int threads) const;
  RowKey keyOf(int site) const {
    return {tiling_.triangular ? sites_[site].x() >> 1 : sites_[site].x(), sites_[site].y(),
            sites_[site].z()};
  }

  /// The corners of the cell at `inside`, or of the nearest, with the linear weights of `point`.
  std::vector<Share> cornersAt(const Vector3& point, const Vector3& inside) const;

 private:
  void absorbSlivers();
  void partAtGaps();
  Eigen::Vector3i cornerIndex(const Eigen::Vector3i& cell, int corner) const;
  Eigen::Vector3i siteIndex(const CutCell& cell, int corner) const;
  int siteAt(const Eigen::Vector3i& index) const;

  const Seed& seed_;
  double spacing_;
  Tiling tiling_;
  double cellVolume_;
  std::vector<CutCell> cells_;
  /// By cell and corner, which of the sites in that place it has; empty if there are no gaps.
  std::vector<std::array<std::uint8_t, 8>> layers_;
  /// Each row of the lattice is this many rows of sites, one for each layer. It is the same on all
  /// ranks, and keeps most neighbours consecutive.
  int layerCount_ = 1;
  std::vector<Eigen::Vector3i> sites_;
  Eigen::Array2i rowCounts_ = {0, 0};  ///< Along y and z.
  std::vector<int> rowStarts_;
};

}  // namespace pm::dem
