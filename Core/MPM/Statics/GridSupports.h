#pragma once

#include "Core/MPM/Statics/FiniteCells.h"

namespace pm::mpm {

/// Adds the anchors of one of the model's supports to the grid, and returns the nodes that it
/// holds. Throws if its regions select nothing.
std::vector<int> addAnchors(const Model& model, int support, const std::vector<Seed>& seeds,
                            const std::vector<Seam>& seams, const FiniteCells& cells,
                            StaticGrid& grid);

}  // namespace pm::mpm
