#pragma once

#include <deque>

#include "Core/MPM/Statics/StaticGrid.h"
#include "Core/MPM/Statics/SubCells.h"
#include "Core/Seeding/Bonding.h"

namespace pm::mpm {

/// Makes the cells, nodes and integration points of a StaticGrid from solids. Material that is not
/// joined within a node's reach has a node of its own there, so nothing acts across a gap.
class FiniteCells {
 public:
  /// It refers to its arguments. Seeds that share a grid have the same axes and bounds.
  FiniteCells(const Model& model, const std::vector<Seed>& seeds, const std::vector<Seam>& seams,
              StaticGrid& grid, int threads);

  /// A cell and an offset in it; or −1 − node where a support holds all axes.
  struct Location {
    int cell;
    Vector3 offset;
  };
  /// Of a point, given one in the body's material beside it. Nothing if that is out of reach.
  std::optional<Location> locate(int body, const Vector3& point, const Vector3& inside) const;
  std::optional<Location> locateIn(int body, int subCell, const Vector3& point) const;

  const Tiling& tilingOf(int body) const { return tilings_[body]; }
  const SubCells& subCellsOf(int body) const { return subCells_[body]; }
  /// That which stands for all the material that a support holds on all axes, if there is any.
  const std::map<int, int>& heldNodes() const { return heldNodes_; }

  /// The material, in bits of at most half a cell.
  struct Portion {
    int body;
    Vector3 place;
    Location location;
    double volume;
    double mass;
  };
  const std::vector<Portion>& portions() const { return portions_; }

 private:
  using Link = std::array<int, 2>;
  std::vector<Link> findCells(const std::vector<Seam>& seams);
  void addNodes(std::vector<Link> links);
  void addPortions(int body, const std::vector<int>& wholeBoxes);
  Vector3 placeAt(int cell, const Vector3& offset) const;

  const std::vector<Seed>& seeds_;
  StaticGrid& grid_;
  std::vector<Tiling> tilings_;
  std::deque<SubCells> subCells_;
  std::vector<int> firstSubCells_ = {0};  // By body.
  std::vector<int> cellOfSubCell_;        // −1 if it is all held.
  std::vector<Eigen::Vector3i> cellIndices_;
  std::map<int, int> heldNodes_;
  std::vector<Portion> portions_;
};

}  // namespace pm::mpm
