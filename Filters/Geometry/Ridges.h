#pragma once

#include <algorithm>

#include "Filters/Geometry/Shells.h"

// Which facets meet at each ridge.

namespace pm {

inline bool isSegment(const FacetIds& facet) { return facet[1] == facet[2]; }

struct RidgeUse {
  Ridge ridge;
  int facet;
  int sense;  ///< Facets that face alike use a ridge in opposite senses.
};

template <class Visit>
void forEachUse(const FacetIds& facet, int number, const Visit& visit) {
  for (int corner = 0; corner < (isSegment(facet) ? 2 : 3); ++corner) {
    const vtkIdType from = facet[corner];
    const vtkIdType to = isSegment(facet) ? from : facet[(corner + 1) % 3];
    visit(RidgeUse{std::minmax(from, to), number,
                   (isSegment(facet) ? corner == 0 : from < to) ? 1 : -1});
  }
}

/// Calls visit(the first use, their count) for each ridge, in rising order.
template <class Visit>
void forEachRidge(const std::vector<FacetIds>& facets, const Visit& visit) {
  std::vector<RidgeUse> uses;
  uses.reserve(3 * facets.size());
  for (int facet = 0; facet < static_cast<int>(facets.size()); ++facet) {
    forEachUse(facets[facet], facet, [&](const RidgeUse& use) { uses.push_back(use); });
  }
  std::sort(uses.begin(), uses.end(), [](auto& a, auto& b) { return a.ridge < b.ridge; });
  for (std::size_t first = 0, end = 0; first < uses.size(); first = end) {
    while (end < uses.size() && uses[end].ridge == uses[first].ridge) {
      ++end;
    }
    visit(&uses[first], static_cast<int>(end - first));
  }
}

}  // namespace pm
