#pragma once

#include "Core/Backends/Cuda/PointView.h"
#include "Core/Backends/Cuda/Tallies.h"
#include "Core/MPM/Contact/WallLanes.h"

// The grid's side of a step. Each of these is the work of one thread, in the order in which they
// run.
namespace pm::PM_THREAD_LANES {

template <int D>
struct LoadThread {
  PointView view;
  const device::PointLoad* loads;
  const double* scales;
  Quad* pushes;  ///< By node.

  PM_PORTABLE void operator()(int index) const {
    const device::PointLoad& load = loads[index];
    const int slot = view.watchedSlots[load.particle];
    const double scale = load.load == device::PointLoad::isScaled ? 1 : scales[load.load];
    const int width = view.spline.width;
    const Stencil<D> stencil(view.spline,
                             makeVec<Floats, D>([&](int a) { return view.inTile(slot, a); }));
    for (int number = 0; number < width * width * (D == 2 ? 1 : width); ++number) {
      int node[3] = {};
      Floats weight = 1.0;
      Floats reach = 0.0;
      for (int a = 0, along = number, first = stencil.first; a < D;
           ++a, along /= width, first /= stencil.edge) {
        weight *= view.spline.weight(stencil.offset[a], along % width);
        reach += load.lever[a] * (Floats(along % width) - stencil.offset[a]);
        node[a] = static_cast<int>(view.cornerAlong(view.keys[slot], a)) + first % stencil.edge +
                  along % width;
      }
      weight *= 1.0 + view.spline.inverseInertia() * reach;
      Quad& push = pushes[view.find(node, view.tileAt(slot).field, view.tileAt(slot).label)];
      for (int a = 0; a < D; ++a) {
        addAtomically(&push[a], (weight * (scale * load.force[a])).raw);
      }
    }
  }
};

PM_PORTABLE inline Quad quadOf(const Vec<Floats, 4>& node) {
  return {makeVec<float, 4>([&](int i) { return node[i].raw; })};
}

/// Adds up the tiles that cover a node, in a fixed order.
template <int D>
struct NodeSums {
  PointView view;
  Quad* pushes;  ///< Null without surface loads.
  bool hasShapeEverywhere;
  float fall[3];

  PM_PORTABLE Vec<Floats, 4> sumAt(int layer, int node) const {
    constexpr mpm::Layout layout{D};
    Vec<Floats, 4> sum{};
    for (int part = 0; part < layout.blocksInTile(); ++part) {
      const RunRange runs = view.blockRuns[node / blockNodes * 8 + part];
      const int inTile = nodeInTile(layout, part, node % blockNodes);
      for (std::ptrdiff_t run = runs.first; run < runs.end; ++run) {
        if (layer == mpm::Motion || has(view.givenLayers[run], layer)) {
          const Quad given = view.tiles[layer][run * nodesInTile(layout) + inTile];
          sum = makeVec<Floats, 4>([&](int i) { return sum[i] + given[i]; });
        }
      }
    }
    return sum;
  }

  PM_PORTABLE static Vec<Floats, 4> withMeans(const Vec<Floats, 4>& sums, const float* addend) {
    const Vec<Floats, D> means = meansOf<D>(sums, addend);
    return {means[0], means[1], D == 3 ? means[D - 1] : 0.0F, sums[3]};
  }

  /// It clears the node's push.
  PM_PORTABLE Vec<Floats, 4> motionAt(int node) const {
    Vec<Floats, 4> sums = sumAt(mpm::Motion, node);
    if (pushes != nullptr) {
      const Quad push = pushes[node];
      sums = makeVec<Floats, 4>([&](int i) { return sums[i] + push[i]; });
      pushes[node] = {};
    }
    return withMeans(sums, fall);
  }

  /// For the other layers of means.
  PM_PORTABLE Vec<Floats, 4> meansAt(int layer, int node, Floats mass) const {
    const float none[3] = {};
    Vec<Floats, 4> sums = sumAt(layer, node);
    if (layer == mpm::Opening) {
      sums[3] = mass;
      sums[1] = mass * mass;
    }
    return withMeans(sums, none);
  }

  /// Where there is no Shape, a liquid is alone in its field, and only the weight is of use.
  PM_PORTABLE Vec<Floats, 4> shapeAt(int node) const {
    return hasShapeEverywhere || view.isShared(node / blockNodes) ? sumAt(mpm::Shape, node)
                                                                  : sumAt(mpm::Pressure, node);
  }
};

/// The grid's step for a node that one field has to itself.
template <int D>
struct NodeThread {
  static constexpr int residents = 6;

  NodeSums<D> sums;
  const bool* isHosted;  ///< By block, or null.
  float step;

  /// The tally is of the velocity's components.
  PM_PORTABLE void operator()(int node, Largest& fastest) const {
    const PointView& view = sums.view;
    if (isHosted != nullptr && isHosted[node / blockNodes]) {
      return;
    }
    Vec<Floats, 4> motion = sums.motionAt(node);
    for (const int layer : {mpm::Before, mpm::Opening, mpm::Yielding}) {
      if (view.means[layer] != nullptr) {
        view.means[layer][node] = quadOf(sums.meansAt(layer, node, motion[3]));
      }
    }
    Grip grip;
    if (view.means[mpm::Pressure] != nullptr) {
      Vec<Floats, 4> liquid = sums.meansAt(mpm::Pressure, node, motion[3]);
      const Floats fill = sums.hasShapeEverywhere ? sums.sumAt(mpm::Shape, node)[3] : liquid[3];
      grip.wet(liquid, fill, step);
      liquid[1] = fill;
      view.means[mpm::Pressure][node] = quadOf(liquid);
    }
    auto velocity = makeVec<Floats, D>([&](int a) { return motion[a]; });
    mpm::StopTask task{};
    task.walls = view.wallsAt(node / blockNodes);
    task.spline = view.spline;
    if (task.walls.count > 0) {
      if (view.tiles[mpm::Strength] != nullptr) {
        grip.limit(sums.sumAt(mpm::Strength, node), step);
      }
      stopNodes(task, nodeCoordinates<D>(node % blockNodes), motion[3],
                sums.sumAt(mpm::Touch, node), sums.sumAt(mpm::Bearing, node), grip, velocity,
                [](mpm::WallFacet& /*facet*/, Floats /*kept*/) {});
    }
    for (int a = 0; a < D; ++a) {
      motion[a] = velocity[a];
      raiseTo(fastest.value, abs(velocity[a]).raw);
    }
    view.means[mpm::Motion][node] = quadOf(motion);
  }
};

struct HeldLineThread {
  PointView view;
  const mpm::HeldLine* lines;
  device::PointHold hold;
  double* impulse;

  PM_PORTABLE void operator()(int index) const {
    const mpm::HeldLine& line = lines[index];
    Vec<double, 3> moved{};
    for (int a = 0; a < view.layout.dimension; ++a) {
      moved[a] = hold.fixed[a] ? hold.shift[a]
                               : view.placeOfWatched(line.particle, a) - line.particleStart[a];
    }
    const auto forMotions = [&](const auto& visit) {
      line.forNodes(moved, [&](const Vec<int, 3>& node, double distance) {
        if (const std::ptrdiff_t place = view.find(node.at); place >= 0) {
          visit(view.means[mpm::Motion][place].at, distance);
        }
      });
    };
    for (int a = 0; a < view.layout.dimension; ++a) {
      if (!hold.fixed[a]) {
        continue;
      }
      double momentum = 0;
      double inertia = 0;
      forMotions([&](const float* motion, double distance) {
        momentum += motion[3] * distance * (motion[a] - hold.velocity[a]);
        inertia += motion[3] * distance * distance;
      });
      forMotions([&](float* motion, double distance) {
        const double wanted = hold.velocity[a] + (inertia > 0 ? distance * momentum / inertia : 0);
        const double before = exchangeAtomically(motion + a, static_cast<float>(wanted));
        addAtomically(impulse + a, motion[3] * (before - wanted));
      });
    }
  }
};

}  // namespace pm::PM_THREAD_LANES
