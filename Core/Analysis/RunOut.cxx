#include "Core/Analysis/RunOut.h"

namespace pm {
namespace {

Points plansOf(Points places, const Vector3& up) {
  for (Vector3& place : places) {
    place -= up.dot(place) * up;
  }
  return places;
}

}  // namespace

std::vector<Facet> RunOut::refined(std::vector<Facet> facets, double size, int dimension) {
  constexpr std::size_t mostFacets = 500000;
  for (std::size_t before = 0; facets.size() > before && facets.size() < mostFacets;) {
    before = facets.size();
    for (std::size_t i = 0; i < before; ++i) {
      const Facet facet = dimension == 2 ? facets[i] : longestEdgeFirst(facets[i]);
      if ((facet[1] - facet[0]).norm() > size) {
        auto [first, second] = halvesOf(facet, dimension);
        if (dimension == 3) {
          std::swap(second[0], second[1]);  // So that it faces the same way.
        }
        facets[i] = first;
        facets.push_back(second);
      }
    }
  }
  return facets;
}

RunOut::RunOut(const Points& places, const Vector3& up, int dimension, double reach)
    : depths(Eigen::VectorXd::Zero(static_cast<Eigen::Index>(places.size()))),
      greatestDepths(depths),
      greatestSpeeds(depths),
      up_(up),
      dimension_(dimension),
      reach_(reach),
      plans_(plansOf(places, up)),
      tree_(plans_) {}

void RunOut::add(const Eigen::Matrix3Xd& positions, const Eigen::VectorXd& volumes,
                 const Eigen::Matrix3Xd& velocities) {
  // Each particle is spread in plan by the bell (1 − q²)², which has this integral.
  const double integral = dimension_ == 2 ? 16.0 / 15 * reach_ : M_PI / 3 * reach_ * reach_;
  depths.setZero();
  Eigen::Matrix3Xd flows = Eigen::Matrix3Xd::Zero(3, depths.size());
  for (Eigen::Index i = 0; i < positions.cols(); ++i) {
    const Vector3 plan = positions.col(i) - up_.dot(positions.col(i)) * up_;
    for (const int place : tree_.within(plan, reach_)) {
      const double bell = 1 - (plans_[place] - plan).squaredNorm() / (reach_ * reach_);
      const double depth = volumes[i] * bell * bell / integral;
      depths[place] += depth;
      flows.col(place) += depth * velocities.col(i);
    }
  }
  greatestDepths = greatestDepths.cwiseMax(depths);
  greatestSpeeds = greatestSpeeds.cwiseMax(
      flows.colwise().norm().transpose().cwiseQuotient(depths.cwiseMax(1e-300)));
}

}  // namespace pm
