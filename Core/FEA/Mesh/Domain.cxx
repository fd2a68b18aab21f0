#include "Core/FEA/Mesh/Domain.h"

#include <algorithm>

#include "Core/FEA/Mesh/Topology.h"
#include "Core/Seeding/Bonding.h"

namespace pm::fea {

Domain::Domain(const Model& model, const std::vector<Seed>& seeds, std::vector<int> bodies,
               double size, const SizeField& refinement)
    : seeds_(seeds),
      bodies_(std::move(bodies)),
      dimension_(model.dimension),
      size_(size),
      refinement_(refinement),
      tree_(gatherFacets()) {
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

const std::vector<Facet>& Domain::gatherFacets() {
  for (const int body : bodies_) {
    const Solid& solid = *seeds_[body].solid;
    const auto liesWithin = [&](const Facet& facet) {
      const Vector3 centre = centreOf(facet, dimension_);
      const Vector3 step = leastGap() * areaVector(facet, dimension_).normalized();
      return seeds_[body].rules == SeedingRules::Current && !step.isZero(0) &&
             solid.contains(centre + step) && solid.contains(centre - step);
    };
    for (const Facet& facet : solid.boundary()) {
      facets_.push_back(facet);
      isSlit_.push_back(liesWithin(facet));
    }
    std::copy_if(solid.cracks().begin(), solid.cracks().end(), std::back_inserter(cracks_),
                 liesWithin);
  }
  facets_.insert(facets_.end(), cracks_.begin(), cracks_.end());
  isSlit_.resize(facets_.size(), true);
  return facets_;
}

double Domain::leastGap() const { return (bodies_.size() > 1 ? widestSeam : 0.004) * size_; }

std::vector<Facet> Domain::slits() const {
  std::vector<Facet> slits;
  for (std::size_t facet = 0; facet < facets_.size(); ++facet) {
    if (isSlit_[facet]) {
      slits.push_back(facets_[facet]);
    }
  }
  return slits;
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
  if (isSlit_[facet]) {
    return Vector3::Zero();
  }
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
  return isWithin(facets_, tree_, place, distance);
}

}  // namespace pm::fea
