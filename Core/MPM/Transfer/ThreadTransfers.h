#pragma once

#include "Core/Simd/ThreadLanes.h"

// It needs Floats.
#include "Core/MPM/Transfer/Sample.h"

// Transfers between one thread's particle and a tile that its team shares.
namespace pm::PM_THREAD_LANES {

/// Calls visit(the node's first float in the tile, its weight, the way to it from the particle).
template <int D, int W, class Visit>
PM_PORTABLE void forStencil(const Vec<Floats, D>& position, const Visit& visit) {
  constexpr int edge = mpm::Layout{D}.tileEdge();
  Vec<Floats, D> offset;
  int first = 0;
  for (int a = D - 1; a >= 0; --a) {
    // The limits only ever act in a run that has diverged, and keep it within the tile.
    const Floats base = clamp<Floats>(floor(position[a] - mpm::Spline{W}.lead()), 0.0, edge - W);
    offset[a] = position[a] - base;
    first = first * edge + static_cast<int>(base.raw);
  }
#ifdef __CUDA_ARCH__
// The cubic's 64 nodes would triple the code.
#pragma unroll(W == 3 ? 27 : 1)
#endif
  for (int i = 0; i < (D == 2 ? W * W : W * W * W); ++i) {
    const int node[3] = {i % W, i / W % W, i / (W * W)};
    Floats weight = 1.0;
    for (int a = D - 1; a >= 0; --a) {
      weight *= mpm::Spline{W}.weight(offset[a], node[a]);
    }
    visit(4 * (first + node[0] + edge * (node[1] + edge * node[2])), weight,
          makeVec<Floats, D>([&](int a) { return node[a] - offset[a]; }));
  }
}

template <int D, class Visit>
PM_PORTABLE void forStencil(mpm::Spline spline, const Vec<Floats, D>& position,
                            const Visit& visit) {
  if (spline.width == 3) {
    forStencil<D, 3>(position, visit);
  } else {
    forStencil<D, 4>(position, visit);
  }
}

template <int D>
PM_PORTABLE Sample<D> gather(mpm::Spline spline, const float* tile,
                             const Vec<Floats, D>& position) {
  Sample<D> sample{zeros<D>(), scaledIdentity<Floats, D>(0.0)};
  forStencil(spline, position, [&](int node, Floats weight, const Vec<Floats, D>& way) {
    for (int a = 0; a < D; ++a) {
      const Floats share = weight * tile[node + a];
      sample.value[a] += share;
      for (int b = 0; b < D; ++b) {
        sample.gradient(a, b) += share * way[b];
      }
    }
  });
  const Floats scale = spline.inverseInertia();
  sample.gradient = makeMat<Floats, D>([&](int a, int b) { return scale * sample.gradient(a, b); });
  return sample;
}

template <int D>
PM_PORTABLE void scatter(mpm::Spline spline, float* tile, int /*count*/,
                         const Vec<Floats, D>& position, Floats mass, const Vec<Floats, D>& value,
                         const Mat<Floats, D>& slope) {
  forStencil(spline, position, [&](int node, Floats weight, const Vec<Floats, D>& way) {
    for (int a = 0; a < D; ++a) {
      const Floats there = value[a] + sumOver<D>([&](int b) { return slope(a, b) * way[b]; });
      addAtomically(tile + node + a, (weight * there).raw);
    }
    addAtomically(tile + node + 3, (weight * mass).raw);
  });
}

template <int D>
PM_PORTABLE void scatterMotion(const mpm::RunTask& task, int count, const Vec<Floats, D>& position,
                               Floats mass, const Vec<Floats, D>& value,
                               const Mat<Floats, D>& slope) {
  scatter(task.spline, task.to[mpm::Motion], count, position, mass, value, slope);
}

/// A thread looks at all the facets of its block.
struct FacetPicks {
  template <int D>
  PM_PORTABLE mpm::WallSpan near(const mpm::WallSpan& walls, const Vec<Floats, D>& /*from*/,
                                 const Vec<Floats, D>& /*to*/, double /*range*/) {
    return walls;
  }
};

}  // namespace pm::PM_THREAD_LANES
