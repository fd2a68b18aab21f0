#pragma once

#include "Core/Model/PeriodicDomain.h"

namespace pm::dem {

/// A periodic domain during a run. By default nothing is periodic.
struct PeriodicCell {
  /// How many cells away a copy is, along each axis.
  using Image = Eigen::Vector3i;

  PeriodicCell() = default;
  explicit PeriodicCell(const PeriodicDomain& domain)
      : isPeriodic(domain.isPeriodic),
        centre(domain.bounds.center()),
        size(domain.bounds.sizes()) {}

  std::array<bool, 3> isPeriodic = {false, false, false};
  Vector3 centre = Vector3::Zero();
  Vector3 size = Vector3::Zero();
  Vector3 growth = Vector3::Zero();  ///< The rate of change of its size.

  bool exists() const { return isPeriodic[0] || isPeriodic[1] || isPeriodic[2]; }
  Box bounds() const { return {centre - size / 2, centre + size / 2}; }
  /// The rate of strain that goes with one of growth.
  Vector3 rateOf(const Vector3& speeds) const {
    return (speeds.array() == 0).select(Vector3::Zero(), speeds.cwiseQuotient(size));
  }

  /// From a particle to its copy, and what that has more of velocity.
  Vector3 shiftOf(const Image& image) const { return size.cwiseProduct(image.cast<double>()); }
  Vector3 velocityOf(const Image& image) const { return growth.cwiseProduct(image.cast<double>()); }

  /// The copy of a place that is in the cell.
  Image imageInside(const Vector3& place) const {
    return Image::NullaryExpr([&](Eigen::Index axis) {
      const double cells = isPeriodic[axis] ? (centre[axis] - place[axis]) / size[axis] : 0;
      return static_cast<int>(std::lround(std::clamp(cells, -1e9, 1e9)));
    });
  }

  /// Calls visit(image) for the copies of a place that are within `margin` of the cell, up to one
  /// cell from that inside.
  template <class Visit>
  void forImagesNear(const Vector3& place, double margin, const Visit& visit) const {
    Image low = imageInside(place);
    Image high = low;
    const Vector3 inside = place + shiftOf(low) - centre;
    for (int axis = 0; axis < 3; ++axis) {
      low[axis] -= isPeriodic[axis] && inside[axis] > size[axis] / 2 - margin ? 1 : 0;
      high[axis] += isPeriodic[axis] && inside[axis] < margin - size[axis] / 2 ? 1 : 0;
    }
    for (int z = low.z(); z <= high.z(); ++z) {
      for (int y = low.y(); y <= high.y(); ++y) {
        for (int x = low.x(); x <= high.x(); ++x) {
          visit(Image(x, y, z));
        }
      }
    }
  }

  /// The cell itself, and then those that touch it.
  std::vector<Image> neighbours() const {
    std::vector<Image> images = {Image::Zero()};
    forImagesNear(centre, HUGE_VAL, [&](const Image& image) {
      if (!image.isZero()) {
        images.push_back(image);
      }
    });
    return images;
  }

  template <class Visit>
  void forColumns(Visit& visit) {
    visit("Centre", centre);
    visit("Size", size);
    visit("Growth", growth);
  }
};

}  // namespace pm::dem
