#include "Core/DEM/Constraints.h"

#include <map>

#include "Core/Model/Error.h"

namespace pm::dem {
namespace {

// The particles in the region, and of each cell on a held face the corners nearest to that face.
std::vector<int> heldParticles(const Selection& selection, const Particles& particles,
                               const std::vector<SeededBody>& bodies) {
  std::vector<int> held = selection.inside;
  for (const SurfaceGrip& grip : selection.surface) {
    const auto depth = [&](const Share& share) {
      return grip.patch.normal.dot(grip.patch.centre - particles.restPositions[share.particle]);
    };
    const Share& outermost =
        *std::min_element(grip.shares.begin(), grip.shares.end(),
                          [&](const Share& a, const Share& b) { return depth(a) < depth(b); });
    const double spacing = bodies[particles.bodies[outermost.particle]].spacing;
    for (const Share& share : grip.shares) {
      if (depth(share) <= std::max(faceHoldDepth * spacing, depth(outermost))) {
        held.push_back(share.particle);
      }
    }
  }
  return held;
}

}  // namespace

Constraints::Constraints(const Model& model, const std::vector<Seed>& seeds,
                         const std::vector<SeededBody>& bodies, const Particles& particles) {
  const Selector selector(seeds, bodies);

  std::map<std::pair<int, int>, int> holders;  // Where supports overlap, the later one holds.
  for (int index = 0; index < static_cast<int>(model.supports.size()); ++index) {
    const Support& support = model.supports[index];
    const Selection selection =
        about(text("Support ", index), [&] { return selector.select(support.targets); });
    for (const int particle : heldParticles(selection, particles, bodies)) {
      for (int axis = 0; axis < model.dimension; ++axis) {
        if (support.fixedAxes[axis]) {
          holders[{particle, axis}] = index;
        }
      }
    }
  }
  for (const auto& [freedom, support] : holders) {
    holds.push_back({freedom.first, freedom.second, support});
  }

  for (int index = 0; index < static_cast<int>(model.loads.size()); ++index) {
    const Load& load = model.loads[index];
    about(text("Load ", index), [&] {
      if (load.actsOnSurface()) {
        for (const ParticleForce& share : selector.forcesOf(load)) {
          pushes.push_back({share.particle, index, share.force});
        }
      } else {
        for (const int particle : selector.particlesOf(load)) {
          pushes.push_back({particle, index, Vector3::Zero()});
        }
      }
    });
  }
  std::stable_sort(pushes.begin(), pushes.end(),
                   [](const Push& a, const Push& b) { return a.particle < b.particle; });
}

}  // namespace pm::dem
