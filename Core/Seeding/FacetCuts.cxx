#include "Core/Seeding/FacetCuts.h"

#include <algorithm>
#include <atomic>

#include "Core/Platform/Threads.h"

namespace pm {
namespace {

Vector3 heightsOver(const Facet& facet, const Facet& corners, int dimension) {
  const Vector3 normal = areaVector(facet, dimension).normalized();
  return {normal.dot(corners[0] - facet[0]), normal.dot(corners[1] - facet[0]),
          normal.dot(corners[2] - facet[0])};
}

bool passThrough(const Facet& a, const Facet& b, int dimension, double depth) {
  const auto straddles = [&](const Facet& corners, const Facet& facet) {
    const Vector3 heights = heightsOver(facet, corners, dimension);
    return heights.minCoeff() < -depth && heights.maxCoeff() > depth;
  };
  if (!straddles(a, b) || !straddles(b, a)) {
    return false;
  }
  const auto first = traceOf(a, b, dimension, 0);
  const auto second = traceOf(b, a, dimension, 0);
  if (dimension == 2 || !first || !second) {
    return dimension == 2;
  }
  const Vector3 line = (*first)[1] - (*first)[0];
  const Eigen::Vector2d along(line.normalized().dot((*second)[0] - (*first)[0]),
                              line.normalized().dot((*second)[1] - (*first)[0]));
  return std::min(along.maxCoeff(), line.norm()) - std::max(along.minCoeff(), 0.0) > depth;
}

}  // namespace

std::optional<std::array<Vector3, 2>> traceOf(const Facet& cutter, const Facet& facet,
                                              int dimension, double tolerance) {
  Vector3 heights = heightsOver(facet, cutter, dimension);
  heights = (heights.array().abs() > tolerance).select(heights, 0);
  std::optional<std::array<Vector3, 2>> trace;
  const auto add = [&](const Vector3& point) {
    trace = std::array{trace ? trace->front() : point, point};
  };
  for (int from = 0; from < dimension; ++from) {
    const int to = (from + 1) % 3;
    if (heights[from] == 0) {
      add(cutter[from]);
    } else if (heights[from] * heights[to] < 0) {
      add(cutter[from] +
          heights[from] / (heights[from] - heights[to]) * (cutter[to] - cutter[from]));
    }
  }
  return trace;
}

bool areCoplanar(const Facet& a, const Facet& b, int dimension, double tolerance) {
  // The plane of the larger is the surer.
  const bool isLarger =
      areaVector(a, dimension).squaredNorm() > areaVector(b, dimension).squaredNorm();
  return heightsOver(isLarger ? a : b, isLarger ? b : a, dimension).cwiseAbs().maxCoeff() <=
         tolerance;
}

bool liesOver(const Facet& facet, const Vector3& place, int dimension, double tolerance) {
  const Vector3 normal = areaVector(facet, dimension).normalized();
  for (int corner = 0; corner < dimension; ++corner) {
    const Vector3 along = (facet[(corner + 1) % dimension] - facet[corner]).normalized();
    const Vector3 inward = dimension == 2 ? along : normal.cross(along);
    if (inward.dot(place - facet[corner]) < -tolerance) {
      return false;
    }
  }
  return !normal.isZero(0);
}

bool anyCross(const std::vector<Facet>& facets, const std::vector<Facet>& others,
              const BoxTree& treeOfOthers, int dimension, double depth, int threads) {
  std::atomic<bool> found = false;
  parallelForEach(static_cast<int>(facets.size()), threads, [&](int i) {
    for (const int other :
         found ? std::vector<int>() : treeOfOthers.overlapping(boundsOf(facets[i]))) {
      if (passThrough(facets[i], others[other], dimension, depth)) {
        found = true;
      }
    }
  });
  return found;
}

Points placesBeside(const std::vector<Facet>& facets, int dimension, double depth,
                    std::size_t most) {
  Points places;
  for (std::size_t i = 0; i < facets.size(); i += 2 * facets.size() / most + 1) {
    const Vector3 step = depth * areaVector(facets[i], dimension).normalized();
    // Off the centre, which in a symmetric assembly lies on other facets.
    const Vector3 place = facets[i][0] + 0.2718 * (facets[i][1] - facets[i][0]) +
                          0.3142 * (facets[i][2] - facets[i][0]);
    if (!step.isZero(0)) {
      places.insert(places.end(), {place - step, place + step});
    }
  }
  return places;
}

}  // namespace pm
