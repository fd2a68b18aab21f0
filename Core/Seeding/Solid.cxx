#include "Core/Seeding/Solid.h"

#include <algorithm>
#include <cmath>
#include <optional>

namespace pm {
namespace {

// Where an edge passes height y. An end exactly at y counts as below it, and the ends are taken in
// a fixed order, so facets that share an edge agree and no ray slips between them.
std::optional<Vector3> edgeAtHeight(const Vector3& a, const Vector3& b, double y) {
  if ((a.y() > y) == (b.y() > y)) {
    return std::nullopt;
  }
  const Vector3& low = a.y() < b.y() ? a : b;
  const Vector3& high = a.y() < b.y() ? b : a;
  return low + (high - low) * ((y - low.y()) / (high.y() - low.y()));
}

std::optional<double> triangleCrossing(const Facet& facet, double y, double z) {
  std::array<Vector3, 2> cut;
  int ends = 0;
  for (int corner = 0; corner < 3; ++corner) {
    if (const auto end = edgeAtHeight(facet[corner], facet[(corner + 1) % 3], y)) {
      cut[ends++] = *end;
    }
  }
  if (ends < 2 || (cut[0].z() > z) == (cut[1].z() > z)) {
    return std::nullopt;
  }
  return cut[0].x() + (cut[1].x() - cut[0].x()) * (z - cut[0].z()) / (cut[1].z() - cut[0].z());
}

}  // namespace

Solid::Solid(std::vector<Facet> boundary, int dimension)
    : boundary_(std::move(boundary)), dimension_(dimension), tree_(boundary_) {
  for (const Facet& facet : boundary_) {
    bounds_.extend(boundsOf(facet));
    surfaceArea_ += areaVector(facet, dimension).norm();
  }
  roughVolume_ = estimateVolume();
}

bool Solid::contains(const Vector3& point) const {
  std::vector<double> crossings;
  findCrossings(point.y(), point.z(), facetsAlong(Box(point)), crossings);
  const auto behind = std::upper_bound(crossings.begin(), crossings.end(), point.x());
  return (behind - crossings.begin()) % 2 == 1;
}

std::vector<int> Solid::facetsAlong(Box window) const {
  window.min().x() = bounds_.min().x();
  window.max().x() = bounds_.max().x();
  return tree_.overlapping(window);
}

void Solid::findCrossings(double y, double z, const std::vector<int>& facets,
                          std::vector<double>& crossings) const {
  crossings.clear();
  for (const int index : facets) {
    const Facet& facet = boundary_[index];
    if (dimension_ == 2) {
      if (const auto point = edgeAtHeight(facet[0], facet[1], y)) {
        crossings.push_back(point->x());
      }
    } else if (const auto x = triangleCrossing(facet, y, z)) {
      crossings.push_back(*x);
    }
  }
  std::sort(crossings.begin(), crossings.end());
}

double Solid::estimateVolume() const {
  constexpr int rays = 4181;
  double length = 0;
  std::vector<double> crossings;
  for (int ray = 0; ray < rays; ++ray) {
    Vector3 start = bounds_.min();
    start.tail<2>() += spreadPoint(ray, rays).cwiseProduct(bounds_.sizes().tail<2>());
    findCrossings(start.y(), start.z(), facetsAlong(Box(start)), crossings);
    for (std::size_t i = 1; i < crossings.size(); i += 2) {
      length += crossings[i] - crossings[i - 1];
    }
  }
  return length / rays * bounds_.sizes().segment(1, dimension_ - 1).prod();
}

Eigen::Vector2d spreadPoint(int index, int count) {
  const int previousFibonacci = static_cast<int>(std::lround(count * (std::sqrt(5.0) - 1) / 2));
  const int middle = count / 2;
  const int across = ((index + count - middle) * previousFibonacci + middle) % count;
  return Eigen::Vector2d(index + 0.5, across + 0.5) / count;
}

}  // namespace pm
