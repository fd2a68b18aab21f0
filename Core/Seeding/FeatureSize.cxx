#include "Core/Seeding/FeatureSize.h"

#include <map>

namespace pm {
namespace {

// Where two facets of a curve meet; in 2D, a corner.
struct Bend {
  double radius;
  double turn;  // In radians, and in 3D times its length in radii.
  Vector3 between;
};

std::vector<Bend> bendsOf(const Solid& solid) {
  // A hexagon is the coarsest hole.
  constexpr double sharpestAngle = 65 * M_PI / 180;
  const int dimension = solid.dimension();
  std::map<std::array<double, 6>, Vector3> farCorners;
  std::vector<Bend> bends;
  for (const Facet& facet : solid.boundary()) {
    for (int corner = 0; corner < dimension; ++corner) {
      const Vector3& from = facet[(corner + 1) % dimension];
      const Vector3& to = facet[(corner + dimension - 1) % dimension];
      const auto [low, high] =
          std::minmax({std::array{from.x(), from.y(), from.z()}, {to.x(), to.y(), to.z()}});
      const auto [other, isNew] = farCorners.try_emplace(
          {low[0], low[1], low[2], high[0], high[1], high[2]}, facet[corner]);
      if (isNew) {
        continue;
      }
      const Vector3 edge = (to - from).normalized();
      const auto across = [&](const Vector3& far) -> Vector3 {
        return far - from - edge.dot(far - from) * edge;
      };
      const Vector3 one = across(facet[corner]);
      const Vector3 two = across(other->second);
      const double angle = std::atan2(one.cross(two).norm(), -one.dot(two));
      if (angle > 1e-3 && angle < sharpestAngle) {
        const double radius = (one.norm() + two.norm()) / (4 * std::sin(angle / 2));
        const double reach = std::min(one.norm(), two.norm()) / 4;
        bends.push_back({radius, angle * (dimension == 2 ? 1 : (to - from).norm() / radius),
                         (from + to) / 2 + reach * (one.normalized() + two.normalized())});
      }
      farCorners.erase(other);
    }
  }
  return bends;
}

}  // namespace

double smallestConcaveRadius(const Solid& solid) {
  // The odd facet of a rough surface turns by less.
  constexpr double leastTurn = 0.5;
  std::vector<Bend> bends = bendsOf(solid);
  std::sort(bends.begin(), bends.end(), [](auto& a, auto& b) { return a.radius < b.radius; });
  double turn = 0;
  for (const Bend& bend : bends) {
    if (!solid.contains(bend.between) && (turn += bend.turn) >= leastTurn) {
      return bend.radius;
    }
  }
  return HUGE_VAL;
}

double wallThickness(const Solid& solid, double most) {
  constexpr int samples = 500;
  constexpr double thinShare = 0.04;
  const int dimension = solid.dimension();
  std::vector<double> thicknesses(samples, most);
  double passed = 0;
  int sample = 0;
  for (const Facet& facet : solid.boundary()) {
    const Vector3 area = areaVector(facet, dimension);
    passed += area.norm() / solid.surfaceArea() * samples;
    for (; sample < samples && sample + 0.5 < passed; ++sample) {
      const Eigen::Vector2d square = spreadPoint(sample * 34 % 89, 89);
      const double far = dimension == 2 ? square.x() : std::sqrt(square.x());
      const Vector3 point =
          facet[0] + far * (facet[1] - facet[0] + square.y() * (facet[2] - facet[1]));
      for (const double side : {-most, most}) {
        const Vector3 way = side * area.normalized();
        // Faces that meet at over 25° are the sides of an edge, and not of a wall.
        const auto hit = solid.firstHit(point + 1e-4 * way, point + way);
        if (hit && std::abs(hit->normal.dot(way)) > 0.9 * most &&
            solid.contains((point + hit->point) / 2)) {
          thicknesses[sample] = std::min(thicknesses[sample], (hit->point - point).norm());
        }
      }
    }
  }
  std::sort(thicknesses.begin(), thicknesses.end());
  return thicknesses[static_cast<int>(thinShare * samples)];
}

}  // namespace pm
