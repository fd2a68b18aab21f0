#include <utility>

#include "Core/MPM/Grid/FixedNodes.h"
#include "Core/MPM/Grid/Footprint.h"
#include "Core/MPM/Particles/Pieces.h"
#include "Core/MPM/Statics/StaticGrid.h"

namespace pm::mpm {
namespace {

using NodeNumbers = std::map<std::array<int, 4>, int>;

std::array<int, 4> nodeKey(int piece, const Eigen::Vector3i& node) {
  return {piece, node.z(), node.y(), node.x()};
}

// A cell is made of the particles that reach the same nodes.
NodeNumbers layOut(const SeededPoints& seeded, const std::vector<int>& pieces, StaticGrid& grid) {
  const Space& space = seeded.space;
  NodeNumbers cellNumbers;
  NodeNumbers numbers;
  for (int body = 0; body < static_cast<int>(seeded.bodies.size()); ++body) {
    const Eigen::MatrixXd moduli = seeded.constantsOf(body);
    for (int i = 0; i < moduli.cols(); ++i) {
      const int id = seeded.globalIds.firstIndex(body) + i;
      const Vector3 place = space.toCells(grid.particles.restPositions[id]);
      const Footprint footprint(space.spline, grid.dimension, place);
      const auto [cell, isNew] =
          cellNumbers.try_emplace(nodeKey(pieces[id], footprint.first()), grid.cells.size());
      if (isNew) {
        grid.cells.push_back({body, 0, 0});
        footprint.forEach([&](const Eigen::Vector3i& index, double /*weight*/) {
          const auto [node, isFirst] =
              numbers.try_emplace(nodeKey(pieces[id], index), numbers.size());
          grid.cellNodes.push_back(node->second);
          if (isFirst) {
            grid.nodes.restPositions.push_back(space.origin +
                                               space.cellSize * index.cast<double>());
            grid.nodes.bodies.push_back(body);
            grid.nodes.masses.push_back(0);
          }
        });
      }
      const Vector3 offset =
          (place - footprint.first().cast<double>()).array() - space.spline.lead();
      grid.particlePoints.push_back(
          {cell->second, offset, grid.particles.volumes[id], moduli(0, i), moduli(1, i)});
      for (const auto& [node, weight] : grid.sharesAt(cell->second, offset)) {
        grid.nodes.masses[node] += weight * grid.particles.masses[id];
      }
    }
  }
  grid.setPoints(grid.particlePoints);
  return numbers;
}

}  // namespace

StaticGrid gridOfPoints(const Model& model, const Settings& settings, double bytesPerParticle,
                        int threads) {
  const SeededPoints seeded(model, settings, bytesPerParticle, threads);
  StaticGrid grid(model.dimension, settings);
  grid.cellSize = seeded.space.cellSize;
  grid.stabiliser = 1e-3;
  grid.inverseSteps.assign(model.bodies.size(), Matrix3::Identity() / grid.cellSize);
  grid.particles = seeded.particles;
  grid.warnings = seeded.warnings;

  std::vector<int> pieces;
  for (int body = 0; body < static_cast<int>(model.bodies.size()); ++body) {
    pieces.resize(seeded.globalIds.firstIndex(body + 1), seeded.groups[body]);
  }
  pieces = splitPieces(pieces, seeded.linkage, std::vector<char>(pieces.size()), seeded.globalIds,
                       model.dimension);
  const NodeNumbers numbers = layOut(seeded, pieces, grid);

  const Selector selector(seeded.seeds, seeded.bodies, seeded.globalIds);
  const auto heldBy = [&](const Support& support) {
    std::vector<int> held;
    for (const FixedNode& fixedNode : fixedNodesOf(selector.select(support.targets), seeded)) {
      if (const auto found = numbers.find(nodeKey(pieces[fixedNode.particle], fixedNode.node));
          found != numbers.end()) {
        held.push_back(found->second);
      }
    }
    return held;
  };
  const auto sharesOf = [&](int id) {
    return grid.sharesAt(grid.particlePoints[id].cell, grid.particlePoints[id].offset);
  };
  grid.constraints = NodalConstraints(model, {}, heldBy, [&](const Load& load) {
    PushSums sums;
    if (load.actsOnSurface()) {
      for (const ParticleForce& share : selector.forcesOf(load)) {
        sums.add(sharesOf(share.particle), share.force, 0);
      }
    } else {
      for (const int id : selector.particlesOf(load)) {
        sums.add(sharesOf(id), Vector3::Zero(), grid.particles.masses[id]);
      }
    }
    return sums.list();
  });
  grid.constraints.pressed = selector.pressedSurface(model, [](int /*body*/) { return true; });
  for (std::vector<Share>& shares : grid.constraints.pressed.shares) {
    for (const Share& particle : std::exchange(shares, {})) {
      for (const Share& node : sharesOf(particle.particle)) {
        shares.push_back({node.particle, particle.weight * node.weight});
      }
    }
  }
  return grid;
}

}  // namespace pm::mpm
