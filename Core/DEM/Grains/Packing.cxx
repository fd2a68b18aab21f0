#include "Core/DEM/Grains/Packing.h"

#include "Core/DEM/Grains/LooseBody.h"
#include "Core/Platform/HugePages.h"

namespace pm::dem {
namespace {

// The volume or area that two balls have in common.
double lensOf(double first, double second, double distance, int dimension) {
  if (distance >= first + second) {
    return 0;
  }
  if (distance <= std::abs(first - second)) {
    return ballVolume(std::min(first, second), dimension);
  }
  const auto cap = [&](double radius, double other) {
    const double toPlane = (distance * distance + radius * radius - other * other) / (2 * distance);
    const double height = radius - toPlane;
    const double angle = std::acos(std::clamp(toPlane / radius, -1.0, 1.0));
    return dimension == 2 ? radius * (radius * angle - toPlane * std::sin(angle))
                          : M_PI * height * height * (radius - height / 3);
  };
  return cap(first, second) + cap(second, first);
}

}  // namespace

double packingFraction(const Points& centres, const std::vector<double>& radii,
                       const std::vector<double>& shares, int dimension, const Ranks& ranks,
                       int threads) {
  const auto count = static_cast<std::size_t>(ranks.sum(static_cast<double>(centres.size())));
  if (count == 0) {
    return 0;
  }
  Ball heart{Vector3::Zero(), 0};
  Vector3 ranges = Vector3::Constant(HUGE_VAL);
  const auto measureAlong = [&](int axis) {
    std::vector<double> values = largeVector<double>(centres.size());
    std::transform(centres.begin(), centres.end(), values.begin(),
                   [&](auto& centre) { return centre[axis]; });
    const auto quartile = [&](std::size_t number) {
      return ranks.sortedAt(values, number * count / 4);
    };
    heart.centre[axis] = quartile(2);
    const double upper = quartile(3);
    ranges[axis] = upper - quartile(1);
  };
  parallelFor(dimension, ranks.areSeveral() ? 1 : threads, measureAlong);
  heart.radius = 0.7 * ranges.minCoeff();
  if (heart.radius <=
      ranks.least(radii.empty() ? HUGE_VAL : *std::min_element(radii.begin(), radii.end()))) {
    return 0;
  }
  double filled = 0;
  for (std::size_t i = 0; i < centres.size(); ++i) {
    filled +=
        shares[i] * lensOf(heart.radius, radii[i], (centres[i] - heart.centre).norm(), dimension);
  }
  return ranks.sum(filled) / ballVolume(heart.radius, dimension);
}

}  // namespace pm::dem
