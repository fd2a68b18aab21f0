#include "Core/MPM/Grid/FixedNodes.h"

#include <map>

#include "Core/MPM/Grid/Footprint.h"

namespace pm::mpm {

std::vector<FixedNode> fixedNodesOf(const Selection& selection, const SeededPoints& seededPoints) {
  const Space& space = seededPoints.space;
  const Particles& particles = seededPoints.particles;
  const auto startOf = [&](int id) { return space.toCells(particles.restPositions[id]); };
  const auto footprintOf = [&](int id) {
    return Footprint(space.spline, space.layout.dimension, startOf(id));
  };
  const auto nearest = [](const Vector3& place) -> Eigen::Vector3i {
    return place.array().round().cast<int>();
  };
  const auto keyFor = [&](const Eigen::Vector3i& node, int id) {
    return std::array{seededPoints.groups[particles.bodies[id]], node.z(), node.y(), node.x()};
  };
  std::map<std::array<int, 4>, FixedNode> fixedNodes;
  const auto fix = [&](const Eigen::Vector3i& node, int id) {
    const int body = particles.bodies[id];
    if (seededPoints.laws[body]->contactKind != ContactKind::Rigid) {
      fixedNodes.try_emplace(
          keyFor(node, id),
          FixedNode{node, seededPoints.groups[body], seededPoints.globalIds.idOf(id), startOf(id)});
    }
  };

  // Held particles take every node that they reach, but for those nearest to free material.
  std::vector<bool> isHeld(particles.count());
  Box reached;
  for (const int id : selection.inside) {
    isHeld[id] = true;
    footprintOf(id).forEach([&](const Eigen::Vector3i& node, double /*weight*/) {
      fix(node, id);
      reached.extend(node.cast<double>());
    });
  }
  for (int id = 0; id < particles.count() && !fixedNodes.empty(); ++id) {
    if (!isHeld[id] && reached.exteriorDistance(startOf(id)) < 1) {
      fixedNodes.erase(keyFor(nearest(startOf(id)), id));
    }
  }
  for (const int id : selection.inside) {
    fix(nearest(startOf(id)), id);
  }

  // A face takes the layer of nodes nearest to it, and those outside.
  for (const SurfaceGrip& grip : selection.surface) {
    const int id = grip.shares.front().particle;
    const Vector3 centre = space.toCells(grip.patch.centre);
    const double reach = grip.patch.area > 0 ? space.spline.lead() + 0.75 : 0.5;
    fix(nearest(centre), id);
    footprintOf(id).forEach([&](const Eigen::Vector3i& node, double /*weight*/) {
      const Vector3 way = node.cast<double>() - centre;
      const double height = grip.patch.normal.dot(way);
      if (height >= -faceHoldDepth &&
          (way - height * grip.patch.normal).cwiseAbs().maxCoeff() <= reach) {
        fix(node, id);
      }
    });
  }

  std::vector<FixedNode> result;
  for (const auto& [key, own] : fixedNodes) {
    if (seededPoints.seeds.front().subdomain.owns(space.origin +
                                                  space.cellSize * own.node.cast<double>())) {
      result.push_back(own);
    }
  }
  return seededPoints.globalIds.ranks().gather(std::move(result));
}

}  // namespace pm::mpm
