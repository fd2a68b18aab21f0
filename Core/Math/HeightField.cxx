#include "Core/Math/HeightField.h"

namespace pm {

HeightField::HeightField(const std::vector<Facet>& facets, const Vector3& up, int dimension)
    : up_(up) {
  Box bounds;
  for (const Facet& facet : facets) {
    const Vector3 normal = areaVector(facet, dimension).normalized();
    if (std::abs(normal.dot(up)) > 1e-4) {
      plans_.push_back({inPlan(facet[0]), inPlan(facet[1]), inPlan(facet[2])});
      levels_.push_back({up.dot(facet[0]), -inPlan(normal) / normal.dot(up), 0});
      bounds.extend(boundsOf(facet));
    }
  }
  if (!plans_.empty()) {
    rounding_ = 1e-7 * bounds.diagonal().norm();
    tree_.emplace(plans_);
  }
}

HeightField::Level HeightField::at(const Vector3& place) const {
  const Vector3 point = inPlan(place);
  const auto levelOn = [&](int facet) {
    const Vector3 foot = nearestOn(plans_[facet], point);
    const Level& first = levels_[facet];
    const double distance = (foot - point).norm();
    const bool isWithin = distance <= rounding_;
    return Level{first.height + first.slope.dot(foot - plans_[facet][0]),
                 isWithin ? first.slope : Vector3::Zero(), isWithin ? 0 : distance};
  };
  Level best = levelOn(tree_->nearest(point, 1).front().item);
  for (const int facet : tree_->within(point, best.distance + rounding_)) {
    const Level own = levelOn(facet);
    best =
        std::pair(own.distance, -own.height) < std::pair(best.distance, -best.height) ? own : best;
  }
  return best;
}

}  // namespace pm
