#pragma once

#include "Core/FEA/Solids.h"

namespace pm::fea {

/// Root mean squares over a cell, by Frobenius's norm.
struct CellStress {
  double volume = 0;
  double stress = 0;
  double error = 0;
};

struct ErrorEstimate {
  std::vector<CellStress> cells;
  std::vector<double> nodeStresses;
};

/// The stress that is averaged at the nodes is nearer the truth than each
/// cell's own, so their difference estimates the error (Zienkiewicz and Zhu 1987). Cells that
/// are wholly held take no part, since stress truly jumps where they end.
template <int D>
ErrorEstimate estimateError(const SimplexMesh& mesh, const std::vector<int>& freeCells,
                            const std::vector<typename Solids<D>::Results>& results);

/// The same for small, elastic displacements.
ErrorEstimate estimateError(const Scene& scene, const std::vector<Hold>& holds,
                            const Points& displacements);

}  // namespace pm::fea
