#include "Core/Seeding/Gaps.h"

#include "Core/Seeding/SurfacePatches.h"

namespace pm {
namespace {

std::vector<Facet> facesOfGaps(const Solid& solid, double width, const Box& window) {
  const int dimension = solid.dimension();
  std::vector<Facet> faces;
  const auto addFrom = [&](const std::vector<Facet>& facets, bool areCracks) {
    for (const Facet& facet : facets) {
      const Vector3 across = width * areaVector(facet, dimension).normalized();
      std::vector<Facet> pieces = {facet};
      while (!pieces.empty()) {
        const Facet piece = dimension == 2 ? pieces.back() : longestEdgeFirst(pieces.back());
        pieces.pop_back();
        const Box bounds = boundsOf(piece);
        // Most of a surface has no other facet before or behind it, and need not be divided.
        const Box swept = bounds.translated(across).merged(bounds.translated(-across));
        if (!bounds.intersects(window) || (!areCracks && solid.facetsIn(swept).size() < 2)) {
          continue;
        }
        const Vector3 centre = centreOf(piece, dimension);
        if ((piece[1] - piece[0]).norm() > width / 3) {
          const std::array<Facet, 2> halves = halvesOf(piece, dimension);
          pieces.insert(pieces.end(), halves.begin(), halves.end());
        } else if (areCracks || solid.separates(centre - across, centre + across)) {
          faces.push_back(piece);
        }
      }
    }
  };
  addFrom(solid.boundary(), false);
  addFrom(solid.cracks(), true);
  return faces;
}

}  // namespace

Gaps::Gaps(const Solid& solid, double width, const std::optional<Box>& window)
    : faces_(facesOfGaps(solid, width, window.value_or(solid.bounds()))), tree_(faces_) {}

std::vector<Box> Gaps::facesIn(const Box& box) const {
  std::vector<Box> boxes;
  for (const int face : tree_.overlapping(box)) {
    boxes.push_back(boundsOf(faces_[face]));
  }
  return boxes;
}

}  // namespace pm
