#include "Core/MPM/Contact/RigidSurface.h"

#include <set>

namespace pm::mpm {
namespace {

std::vector<Facet> inCells(std::vector<Facet> facets, const Space& space) {
  for (Facet& facet : facets) {
    for (Vector3& corner : facet) {
      corner = space.toCells(corner);
    }
  }
  return facets;
}

}  // namespace

RigidSurface::RigidSurface(const SeededPoints& seededPoints, int body)
    : dimension_(seededPoints.space.layout.dimension),
      facets_(inCells(seededPoints.seeds[body].solid->boundary(), seededPoints.space)),
      tree_(facets_),
      ball_(ballOf(seededPoints.seeds[body])) {
  if (ball_) {
    ball_ = Ball{seededPoints.space.toCells(ball_->centre),
                 ball_->radius / seededPoints.space.cellSize};
  }
  const SeededBody& seeded = seededPoints.bodies[body];
  for (const Vector3& position : seeded.positions) {
    const auto nearest = nearestTo(seededPoints.space.toCells(position),
                                   seeded.spacing / seededPoints.space.cellSize);
    ways_.emplace_back((nearest ? -nearest->way : Vector3::Zero().eval()).cast<float>());
  }
  std::set<std::array<double, 3>> corners;
  for (const Facet& facet : seededPoints.seeds[body].solid->boundary()) {
    for (const Vector3& corner : facet) {
      corners.insert({corner.x(), corner.y(), corner.z()});
    }
  }
  const BoxTree particles(seeded.positions);
  for (const auto& coordinates : corners) {
    const Vector3 corner(coordinates.data());
    const int particle = particles.nearest(corner, 1).front().item;
    waysToCorners_.emplace(particle,
                           (corner - seeded.positions[particle]) / seededPoints.space.cellSize);
  }
}

Vector3 RigidSurface::farthestFrom(int particle, const Vector3& along) const {
  Vector3 way = wayFrom(particle);
  for (auto [entry, end] = waysToCorners_.equal_range(particle); entry != end; ++entry) {
    way = entry->second.dot(along) > way.dot(along) ? entry->second : way;
  }
  return way;
}

Points RigidSurface::feetOf(const Vector3& place, double range) const {
  if (ball_) {
    return {ball_->centre + ball_->radius * (place - ball_->centre).normalized()};
  }
  Points feet;
  for (const int facet : tree_.within(place, range)) {
    feet.push_back(nearestOn(facets_[facet], place));
  }
  return feet;
}

std::optional<RigidSurface::Nearest> RigidSurface::nearestTo(const Vector3& place,
                                                             double range) const {
  std::optional<Nearest> nearest;
  for (const int facet : tree_.within(place, range)) {
    const Vector3 way = place - nearestOn(facets_[facet], place);
    if (way.norm() < range) {
      range = way.norm();
      const Vector3 normal = areaVector(facets_[facet], dimension_).normalized();
      nearest = {way, std::abs(way.dot(normal)) > 0.9999 * range};
    }
  }
  return nearest;
}

}  // namespace pm::mpm
