#include "Core/Seeding/Gaps.h"

#include "Core/Platform/Threads.h"

#include <algorithm>

#include "Core/Seeding/SurfacePatches.h"

namespace pm {
namespace {

// Whether an edge of the first, or in 2D an end, has the second beyond it as seen along `normal`.
bool hasBeyondEdge(const Facet& first, const Facet& second, const Vector3& normal, int dimension,
                   double slack) {
  const Vector3 centre = centreOf(first, dimension);
  for (int corner = 0; corner < dimension; ++corner) {
    Vector3 outward = normal
                          .cross(dimension == 2 ? Vector3::UnitZ()
                                                : Vector3(first[(corner + 1) % 3] - first[corner]))
                          .normalized();
    const double height = outward.dot(first[corner] - centre);
    outward *= height < 0 ? -1 : 1;
    if (std::abs(height) > slack &&
        std::all_of(second.begin(), second.begin() + dimension, [&](const Vector3& point) {
          return outward.dot(point - first[corner]) > -slack;
        })) {
      return true;
    }
  }
  return false;
}

// Whether a piece of the boundary may have another face within `across` before or behind it.
bool mayFaceAnother(const Solid& solid, const Facet& piece, int own, const Vector3& across) {
  const Box swept = boundsOf(piece).translated(across).merged(boundsOf(piece).translated(-across));
  const std::vector<int> near = solid.facetsIn(swept);
  const double slack = 1e-6 * across.norm();
  return !solid.crackTree().overlapping(swept).empty() ||
         std::any_of(near.begin(), near.end(), [&](int index) {
           const Facet& other = solid.boundary()[index];
           return index != own && !hasBeyondEdge(piece, other, across, solid.dimension(), slack) &&
                  !hasBeyondEdge(other, piece, across, solid.dimension(), slack);
         });
}

std::vector<Facet> facesOfGaps(const Solid& solid, double width, const Box& window, int threads) {
  const int dimension = solid.dimension();
  std::vector<Facet> faces;
  const auto addFrom = [&](const std::vector<Facet>& facets, bool areCracks) {
    std::vector<std::vector<Facet>> found(facets.size());
    parallelForEach(static_cast<int>(facets.size()), threads, [&](int index) {
      const Facet& facet = facets[index];
      const Vector3 across = width * areaVector(facet, dimension).normalized();
      std::vector<Facet> pieces = {facet};
      while (!pieces.empty()) {
        const Facet piece = dimension == 2 ? pieces.back() : longestEdgeFirst(pieces.back());
        pieces.pop_back();
        // Most of a surface has no other facet before or behind it, and need not be divided.
        if (!boundsOf(piece).intersects(window) ||
            (!areCracks && !mayFaceAnother(solid, piece, index, across))) {
          continue;
        }
        const Vector3 centre = centreOf(piece, dimension);
        if ((piece[1] - piece[0]).norm() > width / 3) {
          const std::array<Facet, 2> halves = halvesOf(piece, dimension);
          pieces.insert(pieces.end(), halves.begin(), halves.end());
        } else if (areCracks || solid.separates(centre - across, centre + across)) {
          found[index].push_back(piece);
        }
      }
    });
    for (const std::vector<Facet>& some : found) {
      faces.insert(faces.end(), some.begin(), some.end());
    }
  };
  addFrom(solid.boundary(), false);
  addFrom(solid.cracks(), true);
  return faces;
}

}  // namespace

Gaps::Gaps(const Solid& solid, double width, const std::optional<Box>& window, int threads)
    : dimension_(solid.dimension()),
      faces_(facesOfGaps(solid, width, window.value_or(solid.bounds()), threads)),
      tree_(faces_) {}

std::vector<Box> Gaps::facesIn(const Box& box) const {
  std::vector<Box> boxes;
  for (const int face : tree_.overlapping(box)) {
    boxes.push_back(boundsOf(faces_[face]));
  }
  return boxes;
}

}  // namespace pm
