#pragma once

#include <optional>

#include "Core/Math/Geometry.h"

namespace pm {

/// Where an edge passes height y. An end exactly at y counts as below it, and the ends are taken in
/// a fixed order, so facets that share an edge agree and no ray slips between them.
inline std::optional<Vector3> edgeAtHeight(const Vector3& a, const Vector3& b, double y) {
  if ((a.y() > y) == (b.y() > y)) {
    return std::nullopt;
  }
  const Vector3& low = a.y() < b.y() ? a : b;
  const Vector3& high = a.y() < b.y() ? b : a;
  return low + (high - low) * ((y - low.y()) / (high.y() - low.y()));
}

struct RayCrossing {
  double x;
  int sense;  ///< ±1; it changes if the facet is turned over.
};

/// Where the ray along x through (y, z) passes through a facet.
inline std::optional<RayCrossing> rayCrossing(const Facet& facet, int dimension, double y,
                                              double z) {
  std::array<Vector3, 2> cut = {Vector3::Zero(), Vector3::Zero()};
  int ends = 0;
  int sense = 0;
  for (int corner = 0; corner < 2 * dimension - 3; ++corner) {
    if (const auto end = edgeAtHeight(facet[corner], facet[(corner + 1) % 3], y)) {
      cut[ends++] = *end;
      sense = (facet[corner].y() > y) == (end->z() > z) ? 1 : -1;
    }
  }
  if (ends < dimension - 1 || (dimension == 3 && (cut[0].z() > z) == (cut[1].z() > z))) {
    return std::nullopt;
  }
  return RayCrossing{dimension == 2 ? cut[0].x()
                                    : cut[0].x() + (cut[1].x() - cut[0].x()) * (z - cut[0].z()) /
                                                       (cut[1].z() - cut[0].z()),
                     sense};
}

/// The share of the way at which it passes through a facet. The slack lets none slip between two.
inline std::optional<double> passageThrough(const Facet& facet, int dimension, const Vector3& from,
                                            const Vector3& way) {
  constexpr double slack = 1e-9;
  const Vector3 first = facet[1] - facet[0];
  const Vector3 second = dimension == 2 ? Vector3::UnitZ() : Vector3(facet[2] - facet[0]);
  const Vector3 offset = from - facet[0];
  const Vector3 normal = first.cross(second);
  const double closing = way.dot(normal);
  if (closing == 0) {
    return std::nullopt;
  }
  const Vector3 moment = offset.cross(way) / closing;
  const double share = -offset.dot(normal) / closing;
  const double alongFirst = -moment.dot(second);
  const double alongSecond = dimension == 2 ? 0 : moment.dot(first);
  const bool hits = share >= 0 && share <= 1 && alongFirst >= -slack && alongSecond >= -slack &&
                    alongFirst + alongSecond <= 1 + slack;
  return hits ? std::optional(share) : std::nullopt;
}

}  // namespace pm
