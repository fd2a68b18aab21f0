#include "Core/MPM/Constraints.h"

#include <algorithm>

#include "Core/MPM/Grid/Footprint.h"
#include "Core/Model/Error.h"
#include "Core/Stepping/Start.h"

namespace pm::mpm {

Constraints::Constraints(const Model& model, const Selector& selector,
                         const SeededPoints& seededPoints)
    : space_(seededPoints.space), ranks_(seededPoints.globalIds.ranks()) {
  for (const Support& support : model.supports) {
    about(text("Support ", fixedNodes_.size()), [&] {
      fixedNodes_.push_back(fixedNodesOf(selector.select(support.targets), seededPoints));
    });
    if (model.start) {
      for (FixedNode& fixedNode : fixedNodes_.back()) {
        const Vector3 moved =
            model.start->valuesOf("Displacement", fixedNode.particle, 1) / space_.cellSize;
        fixedNode.node += moved.array().round().cast<int>().matrix();
        fixedNode.particleStart += moved;
      }
    }
  }
  for (const Load& load : model.loads) {
    std::vector<ParticleForce> own;
    for (const ParticleForce& share : about(text("Load ", forces_.size()), [&] {
           return load.actsOnSurface() ? selector.forcesOf(load) : std::vector<ParticleForce>();
         })) {
      if (seededPoints.globalIds.owns(share.particle)) {
        peakAcceleration_ =
            std::max(peakAcceleration_, load.schedule.peak() * share.force.norm() /
                                            seededPoints.particles.masses[share.particle]);
        own.push_back({seededPoints.globalIds.idOf(share.particle), share.force});
      }
    }
    std::vector<ParticleForce>& all = forces_.emplace_back(ranks_.gather(std::move(own)));
    std::sort(all.begin(), all.end(), [](auto& a, auto& b) { return a.particle < b.particle; });
  }
  peakAcceleration_ = ranks_.largest(peakAcceleration_);
}

Eigen::Array<bool, 3, 1> Constraints::fixedAxesOf(const Support& support) const {
  return {support.fixedAxes[0], support.fixedAxes[1],
          support.fixedAxes[2] || space_.layout.dimension == 2};
}

std::vector<int> Constraints::watchedIds(const Model& model) const {
  std::vector<int> ids;
  for (const std::vector<ParticleForce>& shares : forces_) {
    for (const ParticleForce& share : shares) {
      ids.push_back(share.particle);
    }
  }
  for (std::size_t support = 0; support < fixedNodes_.size(); ++support) {
    for (std::size_t i = 0;
         i < fixedNodes_[support].size() && !fixedAxesOf(model.supports[support]).all(); ++i) {
      ids.push_back(fixedNodes_[support][i].particle);
    }
  }
  return ids;
}

Points Constraints::displacementsOf(const std::vector<FixedNode>& fixedNodes,
                                    const ParticleStore& store) const {
  Points displacements(fixedNodes.size());
  std::transform(fixedNodes.begin(), fixedNodes.end(), displacements.begin(),
                 [&](const FixedNode& fixedNode) {
                   const int slot = store.slotOf(fixedNode.particle);
                   return slot < 0 ? Vector3::Zero().eval()
                                   : store.displacementAt(slot, fixedNode.particleStart);
                 });
  return ranks_.sums(std::move(displacements));
}

std::vector<bool> Constraints::besideGrips(const Model& model, const Selector& selector,
                                           const Particles& particles) const {
  std::vector<bool> isBeside(particles.count());
  const auto mark = [&](const Points& grips, const std::vector<int>& inside) {
    const BoxTree tree(grips);
    for (int id = 0; id < particles.count() && !grips.empty(); ++id) {
      isBeside[id] =
          isBeside[id] || (!std::binary_search(inside.begin(), inside.end(), id) &&
                           !tree.within(space_.toCells(particles.restPositions[id]), 2).empty());
    }
  };
  for (std::size_t support = 0; support < fixedNodes_.size(); ++support) {
    Points nodes;
    for (const FixedNode& fixedNode : fixedNodes_[support]) {
      nodes.emplace_back(fixedNode.node.cast<double>());
    }
    mark(nodes, selector.select(model.supports[support].targets).inside);
  }
  for (const Load& load : model.loads) {
    Points places;
    for (const ParticleForce& share :
         load.actsOnSurface() ? selector.forcesOf(load) : std::vector<ParticleForce>()) {
      places.push_back(space_.toCells(particles.restPositions[share.particle]));
    }
    mark(places, {});
  }
  return isBeside;
}

void Constraints::push(const Model& model, const ParticleStore& store, double time, double step,
                       Grid& grid) const {
  const int edge = space_.layout.tileEdge();
  const Eigen::Vector3i strides = 4 * Eigen::Vector3i(1, edge, edge * edge);
  const double lead = space_.spline.lead();
  for (std::size_t load = 0; load < forces_.size(); ++load) {
    const double scale = model.loads[load].schedule.factor(time) * step / space_.momentumUnit();
    for (const ParticleForce& share : forces_[load]) {
      const int slot = store.slotOf(share.particle);
      if (slot < 0) {
        continue;
      }
      float* tile = grid.tile(store.tileOfSlot(slot), Motion);
      const Vector3 position =
          store.positionInTile(slot).cwiseMax(lead).cwiseMin(edge - 1.001 - lead);
      Footprint(space_.spline, space_.layout.dimension, position)
          .forEach([&](const Eigen::Vector3i& node, double weight) {
            Eigen::Vector3f::Map(tile + strides.dot(node)) +=
                (weight * scale * share.force).cast<float>();
          });
    }
  }
}

double Constraints::hold(const Step& step, std::vector<Vector3>& impulses,
                         std::vector<Tie>* ties) const {
  // In masses of the heaviest particle.
  constexpr float ballast = 1e4F;
  const auto& [model, store, time, size, grid, groups, beforeContact] = step;
  const Layout layout = space_.layout;
  double fastest = 0;
  for (std::size_t index = 0; index < fixedNodes_.size(); ++index) {
    const Support& support = model.supports[index];
    const Eigen::Array<bool, 3, 1> fixed = fixedAxesOf(support);
    const Vector3 shift = support.displacementAt(time) / space_.cellSize;
    const Vector3 velocity = (support.displacementAt(time + size) / space_.cellSize - shift) / size;
    fastest = std::max(fastest, velocity.cwiseAbs().maxCoeff());
    const Points free = fixed.all() ? Points() : displacementsOf(fixedNodes_[index], store);
    for (const FixedNode& fixedNode : fixedNodes_[index]) {
      const Vector3 moved =
          fixed.all() ? shift : fixed.select(shift, free[&fixedNode - fixedNodes_[index].data()]);
      const auto [place, number] =
          grid.find(fixedNode.node + moved.array().round().cast<int>().matrix());
      const double counted = place.duty == Duty::Counted ? 1 : 0;
      for (int block = place.first; block < place.end && place.duty >= Duty::Used; ++block) {
        float* node = grid.block(block, Motion) + 4L * number;
        for (int axis = 0; groups[block] == fixedNode.group && axis < layout.dimension; ++axis) {
          if (!fixed[axis]) {
            continue;
          }
          impulses[index][axis] += counted * node[3] * (node[axis] - velocity[axis]);
          node[axis] = static_cast<float>(velocity[axis]);
          if (ties != nullptr && node[3] > 0) {
            ties->push_back({block * layout.blockNodes() + number, -1, Eigen::Vector3f::Unit(axis),
                             impulses[index].data()});
          }
        }
        if (beforeContact && groups[block] == fixedNode.group && fixed.all() && place.isShared()) {
          node[3] = std::max(node[3], node[3] > 0 ? ballast : 0);
        }
      }
    }
  }
  return fastest;
}

}  // namespace pm::mpm
