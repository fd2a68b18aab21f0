#include "Core/Analysis/ScatteredFit.h"

#include <algorithm>

namespace pm {

ScatteredFit::ScatteredFit(Points points) : points_(std::move(points)), tree_(points_) {
  const Vector3 sizes = boundsOf(points_).sizes();
  neighbours_ = sizes.minCoeff() > 1e-6 * sizes.maxCoeff() ? 24 : 10;
  std::vector<double> gaps;
  for (std::size_t i = 0; i < points_.size(); i += points_.size() / 500 + 1) {
    gaps.push_back(tree_.nearest(points_[i], 3).back().distance);
  }
  std::sort(gaps.begin(), gaps.end());
  spacing_ = gaps[gaps.size() * 3 / 4];
}

std::vector<Share> ScatteredFit::sharesAt(const Vector3& place) const {
  const auto near = tree_.nearest(place, neighbours_);
  const double radius = 1.05 * near.back().distance;
  if (near.front().distance <= 1e-6 * radius) {
    return {{near.front().item, 1}};
  }
  std::vector<Share> shares;
  const auto offsetOf = [&](const Share& share) -> Vector3 {
    return (points_[share.particle] - place) / radius;
  };
  double total = 0;
  for (const auto& [distance, item] : near) {
    const double squared = std::pow(distance / radius, 2);
    shares.push_back({item, (1 - squared) * (1 - squared) / squared});
    total += shares.back().weight;
  }
  Vector3 centre = Vector3::Zero();
  for (Share& share : shares) {
    share.weight /= total;
    centre += share.weight * offsetOf(share);
  }
  Matrix3 spread = Matrix3::Zero();
  for (const Share& share : shares) {
    spread += share.weight * (offsetOf(share) - centre) * (offsetOf(share) - centre).transpose();
  }
  // Squaring the spread leaves out the directions that the points do not span.
  const double scale = std::max(spread.trace(), 1e-20);
  spread /= scale;
  const Vector3 tilt =
      (spread * spread + 1e-11 * Matrix3::Identity()).inverse() * (spread * centre) / scale;
  for (Share& share : shares) {
    share.weight *= 1 - tilt.dot(offsetOf(share) - centre);
  }
  return shares;
}

}  // namespace pm
