#include "Core/MPM/Constraints.h"

#include <algorithm>
#include <map>

#include "Core/MPM/Spline.h"
#include "Core/Model/Error.h"

namespace pm::mpm {
namespace {

// Calls visit(node, weight) for the stencil of a position, both in cells.
template <class Visit>
void forStencil(const Vector3& position, int dimension, const Visit& visit) {
  for (int number = 0; number < (dimension == 2 ? 9 : 27); ++number) {
    Vector3 node = Vector3::Zero();
    double weight = 1;
    for (int axis = 0, rest = number; axis < dimension; ++axis, rest /= 3) {
      const double base = std::floor(position[axis] - 0.5);
      node[axis] = base + rest % 3;
      weight *= splineWeight(position[axis] - base, rest % 3);
    }
    visit(node, weight);
  }
}

using NodeKey = std::array<double, 3>;
NodeKey nodeKey(const Vector3& node) { return {node.z(), node.y(), node.x()}; }

}  // namespace

Constraints::Constraints(const Model& model, const Selector& selector, const Particles& particles,
                         const Space& space) {
  for (const Support& support : model.supports) {
    about(text("Support ", pins_.size()),
          [&] { pins_.push_back(pinsOf(selector.select(support.targets), particles, space)); });
  }
  for (const Load& load : model.loads) {
    about(text("Load ", forces_.size()), [&] {
      forces_.push_back(load.actsOnSurface() ? selector.forcesOf(load)
                                             : std::vector<ParticleForce>());
    });
    for (const ParticleForce& share : forces_.back()) {
      peakAcceleration_ = std::max(peakAcceleration_, load.schedule.peak() * share.force.norm() /
                                                          particles.masses[share.particle]);
    }
  }
}

std::vector<Constraints::Pin> Constraints::pinsOf(const Selection& selection,
                                                  const Particles& particles, const Space& space) {
  const int dimension = space.layout.dimension;
  const auto startOf = [&](int id) { return space.toCells(particles.restPositions[id]); };
  std::map<NodeKey, Pin> pins;
  const auto pin = [&](const Vector3& node, int id) {
    pins.try_emplace(nodeKey(node), Pin{node, id, startOf(id)});
  };

  // Held particles take every node that they reach, but for those nearest to free material.
  std::vector<bool> isHeld(particles.count());
  Box reached;
  for (const int id : selection.inside) {
    isHeld[id] = true;
    forStencil(startOf(id), dimension, [&](const Vector3& node, double /*weight*/) {
      pin(node, id);
      reached.extend(node);
    });
  }
  for (int id = 0; id < particles.count() && !pins.empty(); ++id) {
    if (!isHeld[id] && reached.exteriorDistance(startOf(id)) < 1) {
      pins.erase(nodeKey(startOf(id).array().round()));
    }
  }
  for (const int id : selection.inside) {
    pin(startOf(id).array().round(), id);
  }

  // A face takes the layer of nodes nearest to it, and those outside.
  for (const SurfaceGrip& grip : selection.surface) {
    const int id = grip.shares.front().particle;
    const Vector3 centre = space.toCells(grip.patch.centre);
    const double reach = grip.patch.area > 0 ? 1.25 : 0.5;
    pin(centre.array().round(), id);
    forStencil(startOf(id), dimension, [&](const Vector3& node, double /*weight*/) {
      const double height = grip.patch.normal.dot(node - centre);
      const Vector3 aside = node - centre - height * grip.patch.normal;
      if (height >= -faceHoldDepth && aside.cwiseAbs().maxCoeff() <= reach) {
        pin(node, id);
      }
    });
  }

  std::vector<Pin> result;
  result.reserve(pins.size());
  for (const auto& entry : pins) {
    result.push_back(entry.second);
  }
  return result;
}

void Constraints::push(const Model& model, const Space& space, const ParticleStore& store,
                       double time, double step, Grid& grid) const {
  const double edge = space.layout.tileEdge();
  const Vector3 strides = 4 * Vector3(1, edge, edge * edge);
  for (std::size_t load = 0; load < forces_.size(); ++load) {
    const double scale = model.loads[load].schedule.factor(time) * step / space.momentumUnit();
    for (const ParticleForce& share : forces_[load]) {
      const int slot = store.slotOf(share.particle);
      float* tile = grid.momenta(store.tileOfSlot(slot));
      const Vector3 position = store.positionInTile(slot).cwiseMax(0.5).cwiseMin(edge - 1.501);
      forStencil(position, space.layout.dimension, [&](const Vector3& node, double weight) {
        Eigen::Vector3f::Map(tile + static_cast<int>(strides.dot(node))) +=
            (weight * scale * share.force).cast<float>();
      });
    }
  }
}

double Constraints::hold(const Model& model, const Space& space, const ParticleStore& store,
                         double time, double step, Grid& grid,
                         std::vector<Vector3>& reactions) const {
  double fastest = 0;
  for (std::size_t index = 0; index < pins_.size(); ++index) {
    const Support& support = model.supports[index];
    const Eigen::Array<bool, 3, 1> fixed(support.fixedAxes[0], support.fixedAxes[1],
                                         support.fixedAxes[2] || space.layout.dimension == 2);
    const Vector3 shift = support.displacementAt(time) / space.cellSize;
    const Vector3 velocity = (support.displacementAt(time + step) / space.cellSize - shift) / step;
    fastest = std::max(fastest, velocity.cwiseAbs().maxCoeff());
    Vector3 impulse = Vector3::Zero();
    for (const Pin& pin : pins_[index]) {
      const Vector3 moved =
          fixed.all() ? shift
                      : fixed.select(shift, store.displacementOf(pin.particle, pin.particleStart));
      float* node = grid.node((pin.node + moved).array().round().cast<int>());
      for (int axis = 0; node != nullptr && axis < space.layout.dimension; ++axis) {
        if (fixed[axis]) {
          impulse[axis] += node[3] * (velocity[axis] - node[axis]);
          node[axis] = static_cast<float>(velocity[axis]);
        }
      }
    }
    reactions[index] = impulse * space.momentumUnit() / step;
  }
  return fastest;
}

}  // namespace pm::mpm
