#include "Core/MPM/Pins.h"

#include <map>

#include "Core/MPM/Footprint.h"

namespace pm::mpm {

std::vector<Pin> pinsOf(const Selection& selection, const Cloud& cloud) {
  const Space& space = cloud.space;
  const Particles& particles = cloud.particles;
  const auto startOf = [&](int id) { return space.toCells(particles.restPositions[id]); };
  const auto footprintOf = [&](int id) {
    return Footprint(space.spline, space.layout.dimension, startOf(id));
  };
  const auto nearest = [](const Vector3& place) -> Eigen::Vector3i {
    return place.array().round().cast<int>();
  };
  const auto keyFor = [&](const Eigen::Vector3i& node, int id) {
    return std::array{cloud.groups[particles.bodies[id]], node.z(), node.y(), node.x()};
  };
  std::map<std::array<int, 4>, Pin> pins;
  const auto pin = [&](const Eigen::Vector3i& node, int id) {
    const int body = particles.bodies[id];
    if (cloud.laws[body]->habit != Habit::Rigid) {
      pins.try_emplace(keyFor(node, id),
                       Pin{node, cloud.groups[body], cloud.census.idOf(id), startOf(id)});
    }
  };

  // Held particles take every node that they reach, but for those nearest to free material.
  std::vector<bool> isHeld(particles.count());
  Box reached;
  for (const int id : selection.inside) {
    isHeld[id] = true;
    footprintOf(id).forEach([&](const Eigen::Vector3i& node, double /*weight*/) {
      pin(node, id);
      reached.extend(node.cast<double>());
    });
  }
  for (int id = 0; id < particles.count() && !pins.empty(); ++id) {
    if (!isHeld[id] && reached.exteriorDistance(startOf(id)) < 1) {
      pins.erase(keyFor(nearest(startOf(id)), id));
    }
  }
  for (const int id : selection.inside) {
    pin(nearest(startOf(id)), id);
  }

  // A face takes the layer of nodes nearest to it, and those outside.
  for (const SurfaceGrip& grip : selection.surface) {
    const int id = grip.shares.front().particle;
    const Vector3 centre = space.toCells(grip.patch.centre);
    const double reach = grip.patch.area > 0 ? space.spline.lead() + 0.75 : 0.5;
    pin(nearest(centre), id);
    footprintOf(id).forEach([&](const Eigen::Vector3i& node, double /*weight*/) {
      const Vector3 way = node.cast<double>() - centre;
      const double height = grip.patch.normal.dot(way);
      if (height >= -faceHoldDepth &&
          (way - height * grip.patch.normal).cwiseAbs().maxCoeff() <= reach) {
        pin(node, id);
      }
    });
  }

  std::vector<Pin> result;
  for (const auto& [key, own] : pins) {
    if (cloud.seeds.front().territory.owns(space.origin +
                                           space.cellSize * own.node.cast<double>())) {
      result.push_back(own);
    }
  }
  return cloud.census.ranks().gather(std::move(result));
}

}  // namespace pm::mpm
