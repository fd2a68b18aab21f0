#pragma once

#include "Core/Seeding/CutCells.h"

// A gap may run through a tile or between two, and so leave material that is near but not joined.
namespace pm {

/// A tile as the pieces in which the solid lies there, in the order of their first chords.
std::vector<CutCell> piecesOf(const Solid& solid, const Eigen::Vector3i& index,
                              const std::vector<Chord>& chords);

/// Whether the material of two neighbouring cells is joined without a way round a gap.
bool areJoined(const Solid& solid, const CutCell& a, const CutCell& b);

/// The same for a cell and a point in the solid nearby.
bool isJoinedTo(const Solid& solid, const CutCell& cell, const Vector3& point);

/// Of cells in the order of cutCells: the first at or after this index.
std::vector<CutCell>::const_iterator firstCellFrom(const std::vector<CutCell>& cells,
                                                   const Eigen::Vector3i& index);

/// The cell that holds a point in the solid, or else the nearest that is joined to it; null if
/// there is none within two tiles.
const CutCell* cellHolding(const Solid& solid, const Tiling& tiling,
                           const std::vector<CutCell>& cells, const Vector3& point);

inline bool isInRowOrder(const Eigen::Vector3i& a, const Eigen::Vector3i& b) {
  return std::tie(a.z(), a.y(), a.x()) < std::tie(b.z(), b.y(), b.x());
}

/// Calls visit(cell) for each whose index is within `reach` of this one along every axis.
template <class Visit>
void forCellsAround(const std::vector<CutCell>& cells, const Eigen::Vector3i& index,
                    const Eigen::Vector3i& reach, const Visit& visit) {
  for (int z = -reach.z(); z <= reach.z(); ++z) {
    for (int y = -reach.y(); y <= reach.y(); ++y) {
      const Eigen::Vector3i last = index + Eigen::Vector3i(reach.x(), y, z);
      for (auto cell = firstCellFrom(cells, index + Eigen::Vector3i(-reach.x(), y, z));
           cell != cells.end() && !isInRowOrder(last, cell->index); ++cell) {
        visit(*cell);
      }
    }
  }
}

}  // namespace pm
