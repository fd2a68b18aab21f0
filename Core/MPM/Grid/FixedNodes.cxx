#include "Core/MPM/Grid/FixedNodes.h"

#include <algorithm>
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
    return keyOfNode(seededPoints.groups[particles.bodies[id]], node);
  };
  std::map<NodeKey, FixedNode> fixedNodes;
  const auto fix = [&](const Eigen::Vector3i& node, int id) {
    const int body = particles.bodies[id];
    if (seededPoints.laws[body]->contactKind != ContactKind::Rigid) {
      const FixedNode own{node, seededPoints.groups[body], 0, seededPoints.globalIds.idOf(id),
                          startOf(id)};
      FixedNode& fixedNode = fixedNodes.try_emplace(keyFor(node, id), own).first->second;
      const PartSet parts = fixedNode.parts | setOfPart(partOf(seededPoints.parts.labelAt(id)));
      // The particle that it follows is the nearest.
      if ((startOf(id) - node.cast<double>()).norm() <
          (fixedNode.particleStart - node.cast<double>()).norm()) {
        fixedNode = own;
      }
      fixedNode.parts = parts;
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
      if (const auto found = fixedNodes.find(keyFor(nearest(startOf(id)), id));
          found != fixedNodes.end()) {
        found->second.parts &= ~setOfPart(partOf(seededPoints.parts.labelAt(id)));
      }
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
    if (own.parts != 0 && seededPoints.seeds.front().subdomain.owns(
                              space.origin + space.cellSize * own.node.cast<double>())) {
      result.push_back(own);
    }
  }
  result = seededPoints.globalIds.ranks().gather(std::move(result));
  std::sort(result.begin(), result.end(),
            [](const FixedNode& a, const FixedNode& b) { return a.key() < b.key(); });
  return result;
}

}  // namespace pm::mpm
