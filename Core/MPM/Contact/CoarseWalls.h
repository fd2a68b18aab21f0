#pragma once

#include "Core/Model/Model.h"

// A step costs more for each facet, and the grid cannot tell apart those much smaller than a cell.
namespace pm::mpm {

/// For each wall, its facets, with the small ones of a fine wall merged. Rigid bodies meet the
/// facets themselves, so with any the surface is kept more closely. An outlet has none.
std::vector<std::vector<Facet>> facetsForGrid(const Model& model, double cellSize,
                                              bool hasRigidBodies);

/// Lengthens the `ways` of places that merging could put behind a wall. They may be empty.
void clearFineWalls(const Model& model, double cellSize, const Points& places, Points& ways,
                    int threads);

/// For a run with a Start: the way back in front of the `merged` walls, for those of `places` that
/// lie between a wall's own surface and the merged one. Either could be the one that held them, so
/// they go where most particles nearby are.
Points waysOutOfMerging(const Model& model, const std::vector<std::vector<Facet>>& merged,
                        double cellSize, const Points& places, int threads);

}  // namespace pm::mpm
