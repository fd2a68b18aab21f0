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
      for (int a = 0, along = number, first = stencil.first; a < D;
           ++a, along /= width, first /= stencil.edge) {
        weight *= view.spline.weight(stencil.offset[a], along % width);
        node[a] = static_cast<int>(view.cornerAlong(view.keys[slot], a)) + first % stencil.edge +
                  along % width;
      }
      Quad& push = pushes[view.find(node)];
      for (int a = 0; a < D; ++a) {
        addAtomically(&push[a], (weight * (scale * load.force[a])).raw);
      }
    }
  }
};

/// Adds up a node's tiles, turns the sums into means, and stops it at the walls.
template <int D>
struct NodeThread {
  static constexpr int residents = 6;

  PointView view;
  Quad* pushes;  ///< Null without surface loads. They are left as zeros.
  float fall[3];
  float step;

  PM_PORTABLE Vec<Floats, 4> sumOf(int layer, int node) const {
    constexpr mpm::Layout layout{D};
    Vec<Floats, 4> sum{};
    for (int part = 0; part < layout.blocksInTile(); ++part) {
      const RunRange runs = view.blockRuns[node / blockNodes * 8 + part];
      const Quad* inFirst = view.tiles[layer] + nodeInTile(layout, part, node % blockNodes);
      for (std::ptrdiff_t run = runs.first; run < runs.end; ++run) {
        if (layer == mpm::Motion || has(view.givenLayers[run], layer)) {
          const Quad given = inFirst[run * nodesInTile(layout)];
          sum = makeVec<Floats, 4>([&](int i) { return sum[i] + given[i]; });
        }
      }
    }
    return sum;
  }
  PM_PORTABLE void put(int layer, int node, const Vec<Floats, D>& vector, Floats weight) const {
    view.means[layer][node] = {
        {vector[0].raw, vector[1].raw, D == 3 ? vector[D - 1].raw : 0, weight.raw}};
  }

  /// The tally is of the velocity's components.
  PM_PORTABLE void operator()(int node, Largest& fastest) const {
    const float none[3] = {};
    if (view.tiles[mpm::Before] != nullptr) {
      const Vec<Floats, 4> before = sumOf(mpm::Before, node);
      put(mpm::Before, node, meansOf<D>(before, none), before[3]);
    }
    Floats grip = 1.0;
    if (view.tiles[mpm::Pressure] != nullptr) {
      const Vec<Floats, 4> liquid = sumOf(mpm::Pressure, node);
      Vec<Floats, D> means = meansOf<D>(liquid, none);
      const Floats fill =
          view.tiles[mpm::Shape] != nullptr ? sumOf(mpm::Shape, node)[3] : liquid[3];
      grip = gripOn(means[1], liquid[3], fill, step);
      means[1] = fill;
      put(mpm::Pressure, node, means, liquid[3]);
    }
    Vec<Floats, 4> motion = sumOf(mpm::Motion, node);
    if (pushes != nullptr) {
      const Quad push = pushes[node];
      motion = makeVec<Floats, 4>([&](int i) { return motion[i] + push[i]; });
      pushes[node] = {};
    }
    if (view.tiles[mpm::Opening] != nullptr) {
      Vec<Floats, 4> opening = sumOf(mpm::Opening, node);
      opening[3] = motion[3];
      opening[1] = motion[3] * motion[3];
      put(mpm::Opening, node, meansOf<D>(opening, none), motion[3]);
    }
    Vec<Floats, D> velocity = meansOf<D>(motion, fall);
    mpm::StopTask task{};
    task.walls = view.wallsAt(node / blockNodes);
    task.spline = view.spline;
    if (task.walls.count > 0) {
      stopNodes(task, nodeCoordinates<D>(node % blockNodes), motion[3], sumOf(mpm::Touch, node),
                sumOf(mpm::Bearing, node), grip, velocity,
                [](mpm::WallFacet& /*facet*/, Floats /*kept*/) {});
    }
    put(mpm::Motion, node, velocity, motion[3]);
    for (int a = 0; a < D; ++a) {
      raiseTo(fastest.value, abs(velocity[a]).raw);
    }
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
