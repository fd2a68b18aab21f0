#pragma once

#include <vtkType.h>

#include "Core/Seeding/Interior.h"

// The topology of a boundary, as facets on numbered points.
namespace pm {

/// A triangle, or a segment with its last point repeated.
using FacetIds = std::array<vtkIdType, 3>;

/// An edge of triangles, or an end of segments, twice.
using Ridge = std::pair<vtkIdType, vtkIdType>;

/// Those that an odd number of the facets have, in rising order.
std::vector<Ridge> openRidgesOf(const std::vector<FacetIds>& facets);

/// Keeps one of facets that repeat, unless they are the face between two parts that touch.
/// Returns how often each facet that is left had come.
std::vector<int> dropRepeats(std::vector<FacetIds>& facets);

/// The closed shells that facets form, each oriented if it can be. `repeats` is of the first
/// facets, as dropRepeats gave it.
std::vector<Shell> shellsOf(const std::vector<FacetIds>& facets, const std::vector<int>& repeats,
                            const Points& points);

/// All the facets as one shell, for the boundary of a mesh or mask, which has no parts to tell
/// apart.
Shell shellOfAll(const std::vector<FacetIds>& facets, const Points& points);

/// The outline of each set of triangles in the plane that edges join.
std::vector<Shell> outlinesOf(std::vector<FacetIds> triangles, const Points& points);

std::vector<Facet> facetsAt(const std::vector<FacetIds>& facets, const Points& points);

}  // namespace pm
