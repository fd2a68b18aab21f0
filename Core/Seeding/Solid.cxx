#include "Core/Seeding/Solid.h"

#include <algorithm>
#include <cmath>
#include <optional>

#include "Core/Seeding/Interior.h"
#include "Core/Seeding/RayCrossing.h"

namespace pm {

Solid::Solid(const Shape& shape, int dimension)
    : boundary_(shape.boundary),
      interior_(shape.interior),
      dimension_(dimension),
      tree_(boundary_),
      cracks_(shape.cracks),
      crackTree_(cracks_),
      rounding_(shape.rounding) {
  for (const Facet& facet : boundary_) {
    bounds_.extend(boundsOf(facet));
    surfaceArea_ += areaVector(facet, dimension).norm();
  }
  roughVolume_ = estimateVolume();
}

bool Solid::hasFacetWithin(const Vector3& point, double distance) const {
  const std::vector<int> near = tree_.within(point, distance);
  return std::any_of(near.begin(), near.end(), [&](int facet) {
    return (nearestOn(boundary_[facet], point) - point).norm() < distance;
  });
}

bool Solid::holdsBall(const Vector3& centre, double radius) const {
  return !hasFacetWithin(centre, radius) && contains(centre) &&
         !(interior_ && interior_->hasParticleIn(centre, radius));
}

bool Solid::separates(const Vector3& from, const Vector3& to) const {
  const Vector3 way = to - from;
  // An end may lie on the face of a gap, and by rounding just beyond it.
  const Vector3 start = from - 1e-6 * way;
  const Vector3 longer = (1 + 2e-6) * way;
  const Box box = Box(start).extend(start + longer);
  for (const int crack : crackTree_.overlapping(box)) {
    if (passageThrough(cracks_[crack], dimension_, from, way)) {
      return true;
    }
  }
  std::vector<double> shares;
  for (const int facet : tree_.overlapping(box)) {
    if (const auto share = passageThrough(boundary_[facet], dimension_, start, longer)) {
      shares.push_back(*share);
    }
  }
  // Where two blocks meet, their faces coincide and leave no space between them.
  std::sort(shares.begin(), shares.end());
  const double least = std::max(rounding_ / way.norm(), 1e-9);
  for (std::size_t i = 1; i < shares.size(); ++i) {
    if (shares[i] - shares[i - 1] > least &&
        !contains(start + (shares[i - 1] + shares[i]) / 2 * longer)) {
      return true;
    }
  }
  return false;
}

std::optional<Solid::SurfacePoint> Solid::firstHit(const Vector3& from, const Vector3& to) const {
  std::optional<SurfacePoint> hit;
  double least = HUGE_VAL;
  for (const auto& [facets, tree] : {std::pair(&boundary_, &tree_), {&cracks_, &crackTree_}}) {
    for (const int index : tree->overlapping(Box(from).extend(to))) {
      const Facet& facet = (*facets)[index];
      if (const auto share = passageThrough(facet, dimension_, from, to - from);
          share && *share < least) {
        least = *share;
        hit = {from + least * (to - from), areaVector(facet, dimension_).normalized()};
      }
    }
  }
  return hit;
}

std::optional<Vector3> Solid::nearestOnSurface(const Vector3& point, double distance) const {
  std::vector<std::tuple<double, const Facet*, bool>> near;
  for (const auto& [facets, tree] : {std::pair(&boundary_, &tree_), {&cracks_, &crackTree_}}) {
    for (const int index : tree->within(point, distance)) {
      const Facet& facet = (*facets)[index];
      near.emplace_back((nearestOn(facet, point) - point).norm(), &facet, facets == &cracks_);
    }
  }
  std::stable_sort(near.begin(), near.end(),
                   [](auto& a, auto& b) { return std::get<0>(a) < std::get<0>(b); });
  for (const auto& [away, facet, isCrack] : near) {
    const Vector3 centre = centreOf(*facet, dimension_);
    const Vector3 step =
        std::max(4 * rounding_, 1e-6 * distance) * areaVector(*facet, dimension_).normalized();
    if (away <= distance && (isCrack || !contains(centre - step) || !contains(centre + step))) {
      return nearestOn(*facet, point);
    }
  }
  return std::nullopt;
}

bool Solid::hasSurfaceIn(const Box& box) const {
  return !tree_.overlapping(box).empty() || !crackTree_.overlapping(box).empty();
}

bool Solid::contains(const Vector3& point) const {
  if (interior_) {
    return interior_->contains(point);
  }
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
  if (interior_) {
    crossings = interior_->crossings(y, z);
    for (double& x : crossings) {
      x = std::clamp(x, bounds_.min().x(), bounds_.max().x());
    }
    return;
  }
  crossings.clear();
  for (const int index : facets) {
    if (const auto found = rayCrossing(boundary_[index], dimension_, y, z)) {
      crossings.push_back(found->x);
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
