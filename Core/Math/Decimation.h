#pragma once

#include "Core/Math/Geometry.h"

namespace pm {

struct DecimationRule {
  int dimension;
  double longestEdge;  ///< That is collapsed where a surface is curved.
  double tolerance;    ///< No vertex ends up farther from its surface.
};

/// Merges the small facets of the chosen surfaces, by collapsing edges onto one of their ends.
/// Where a rim meets any of the surfaces, both stay as they are, so that no gap opens.
void decimate(std::vector<std::vector<Facet>>& surfaces, const std::vector<bool>& areChosen,
              const DecimationRule& rule);

}  // namespace pm
