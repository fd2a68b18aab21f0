#pragma once

#include <optional>

#include "Core/Math/BoxTree.h"

// Where facets cut each other.
namespace pm {

/// The part of `cutter` within `tolerance` of the plane of `facet`: a segment, or in 2D a point.
/// Nothing if it stays off that plane.
std::optional<std::array<Vector3, 2>> traceOf(const Facet& cutter, const Facet& facet,
                                              int dimension, double tolerance);

bool areCoplanar(const Facet& a, const Facet& b, int dimension, double tolerance);

/// Whether a place lies over a facet, or under `tolerance` beside it.
bool liesOver(const Facet& facet, const Vector3& place, int dimension, double tolerance);

/// Whether one of `facets` and one of `others` pass through each other by more than `depth`.
bool anyCross(const std::vector<Facet>& facets, const std::vector<Facet>& others,
              const BoxTree& treeOfOthers, int dimension, double depth, int threads);

/// Places `depth` in front of and behind some of the facets, `most` in all.
Points placesBeside(const std::vector<Facet>& facets, int dimension, double depth,
                    std::size_t most);

inline Box boundsOfFacets(const std::vector<Facet>& facets) {
  Box bounds;
  for (const Facet& facet : facets) {
    bounds.extend(boundsOf(facet));
  }
  return bounds;
}

}  // namespace pm
