#include "Core/FEA/Mesh/Domain.h"

#include <algorithm>

#include "Core/Seeding/Bonding.h"

namespace pm::fea {
namespace {

std::vector<Facet> facetsOf(const std::vector<Seed>& seeds, const std::vector<int>& bodies) {
  std::vector<Facet> facets;
  for (const int body : bodies) {
    const std::vector<Facet>& own = seeds[body].solid->boundary();
    facets.insert(facets.end(), own.begin(), own.end());
  }
  return facets;
}

}  // namespace

Domain::Domain(const Model& model, const std::vector<Seed>& seeds, std::vector<int> bodies,
               double size)
    : seeds_(seeds),
      bodies_(std::move(bodies)),
      dimension_(model.dimension),
      size_(size),
      facets_(facetsOf(seeds, bodies_)),
      tree_(facets_) {
  for (const Solid* solid : solids()) {
    bounds_.extend(solid->bounds());
  }
  const auto follow = [&](const std::vector<Target>& targets) {
    for (const Target& target : targets) {
      if (std::find(bodies_.begin(), bodies_.end(), target.body) != bodies_.end()) {
        regions_.emplace_back(
            [region = target.region, rounding = seeds[target.body].body.shape.rounding](
                const Vector3& point) { return region(point) - rounding; });
      }
    }
  };
  for (const Support& support : model.supports) {
    follow(support.targets);
  }
  for (const Load& load : model.loads) {
    follow(load.targets);
  }
}

std::vector<const Solid*> Domain::solids() const {
  std::vector<const Solid*> solids;
  solids.reserve(bodies_.size());
  for (const int body : bodies_) {
    solids.push_back(&*seeds_[body].solid);
  }
  return solids;
}

std::vector<const Shape*> Domain::shapes() const {
  std::vector<const Shape*> shapes(bodies_.size());
  std::transform(bodies_.begin(), bodies_.end(), shapes.begin(),
                 [&](int body) { return &seeds_[body].body.shape; });
  return shapes;
}

int Domain::bodyAt(const Vector3& point) const {
  for (const int body : bodies_) {
    if (seeds_[body].solid->bounds().contains(point) && seeds_[body].solid->contains(point)) {
      return body;
    }
  }
  return -1;
}

Vector3 Domain::outwardNormal(int facet) const {
  const Vector3 normal = areaVector(facets_[facet], dimension_).normalized();
  const Vector3 centre = centreOf(facets_[facet], dimension_);
  const Vector3 step = (bodies_.size() > 1 ? widestSeam : 1e-4) * size_ * normal;
  return normal * (static_cast<double>(bodyAt(centre - step) >= 0) -
                   static_cast<double>(bodyAt(centre + step) >= 0));
}

Domain::Foot Domain::nearestOnSurface(const Vector3& place) const {
  const int first = tree_.nearest(place, 1).front().item;
  Foot foot{nearestOn(facets_[first], place), first};
  for (const int facet : tree_.within(place, (foot.point - place).norm())) {
    const Vector3 point = nearestOn(facets_[facet], place);
    if ((point - place).squaredNorm() < (foot.point - place).squaredNorm()) {
      foot = {point, facet};
    }
  }
  return foot;
}

bool Domain::isNearSurface(const Vector3& place, double distance) const {
  const std::vector<int> near = tree_.within(place, distance);
  return std::any_of(near.begin(), near.end(), [&](int facet) {
    return (nearestOn(facets_[facet], place) - place).norm() <= distance;
  });
}

}  // namespace pm::fea
