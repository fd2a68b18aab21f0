#pragma once

#include "Core/Simd/Team.h"
#include "Core/Simd/ThreadLanes.h"

// It needs Floats.
#include "Core/MPM/Transfer/Sample.h"

// Transfers between one thread's particle and the memory that its team shares.
namespace pm::PM_THREAD_LANES {

/// A node's floats, which a thread reads or writes at once.
struct alignas(16) Quad : Vec<float, 4> {};

/// The nodes of a tile that a particle reaches.
template <int D>
struct Stencil {
  static constexpr int edge = mpm::Layout{D}.tileEdge();

  PM_PORTABLE Stencil(mpm::Spline spline, const Vec<Floats, D>& position) {
    const Floats lead = spline.width == 3 ? mpm::Spline{3}.lead() : mpm::Spline{4}.lead();
    for (int a = D - 1; a >= 0; --a) {
      // The limits only ever act in a run that has diverged, and keep it within the tile.
      const auto base = clamp<Floats>(floor(position[a] - lead), 0.0, edge - spline.width);
      offset[a] = position[a] - base;
      first = first * edge + static_cast<int>(base.raw);
    }
  }

  /// From the first of them to another.
  PM_PORTABLE static int stepTo(int x, int y, int z) { return x + edge * (y + edge * z); }

  int first = 0;
  Vec<Floats, D> offset;  ///< From the first.
};

/// The sums go along one axis after another.
template <int D, int W>
PM_PORTABLE Sample<D> gather(const Quad* tile, const Vec<Floats, D>& position) {
  constexpr mpm::Spline spline{W};
  const Stencil<D> stencil(spline, position);
  const auto add = [&](int axis, int node, const Sample<D>& part, Sample<D>& sum) {
    const Floats weight = spline.weight(stencil.offset[axis], node);
    const Floats slope = spline.slope(stencil.offset[axis], node);
    for (int a = 0; a < D; ++a) {
      sum.value[a] += weight * part.value[a];
      sum.gradient(a, axis) += slope * part.value[a];
      for (int b = 0; b < axis; ++b) {
        sum.gradient(a, b) += weight * part.gradient(a, b);
      }
    }
  };
  const auto overPlane = [&](int z) {
    Sample<D> plane{};
    for (int y = 0; y < W; ++y) {
      Sample<D> row{};
      for (int x = 0; x < W; ++x) {
        const Quad node = tile[stencil.first + stencil.stepTo(x, y, z)];
        add(0, x, {makeVec<Floats, D>([&](int a) { return node[a]; }), {}}, row);
      }
      add(1, y, row, plane);
    }
    return plane;
  };
  if constexpr (D == 2) {
    return overPlane(0);
  } else {
    Sample<D> all{};
#ifdef __CUDA_ARCH__
// The cubic's 64 nodes would triple the code.
#pragma unroll(W == 3 ? 3 : 1)
#endif
    for (int z = 0; z < W; ++z) {
      add(2, z, overPlane(z), all);
    }
    return all;
  }
}

template <int D>
PM_PORTABLE Sample<D> gather(mpm::Spline spline, const float* tile,
                             const Vec<Floats, D>& position) {
  const auto* nodes = reinterpret_cast<const Quad*>(inShared(tile));
  return spline.width == 3 ? gather<D, 3>(nodes, position) : gather<D, 4>(nodes, position);
}

/// What a particle gives to the nodes of one layer. A team has a row of these for each time that
/// its particles may give to it, and adds them up together.
struct Deposit {
  static constexpr int none = -1;

  Quad stencil;   ///< Its offset, and last the mass.
  Quad lines[3];  ///< For each component its slopes, and last its value.
  int first;      ///< The stencil's, or none.
};

/// `to` is the thread's Deposit in the layer's first row.
template <int D>
PM_PORTABLE void scatter(mpm::Spline spline, float* to, int /*count*/,
                         const Vec<Floats, D>& position, Floats mass, const Vec<Floats, D>& value,
                         const Mat<Floats, D>& slope) {
  auto* deposit = reinterpret_cast<Deposit*>(inShared(to));
  while (deposit->first != Deposit::none) {
    deposit += teamSize;
  }
  const auto quadOf = [](const Floats* vector, Floats last) {
    return Quad{{vector[0].raw, vector[1].raw, D == 3 ? vector[D - 1].raw : 0, last.raw}};
  };
  const Stencil<D> stencil(spline, position);
  deposit->first = stencil.first;
  deposit->stencil = quadOf(stencil.offset.at, mass);
  for (int a = 0; a < D; ++a) {
    deposit->lines[a] = quadOf(slope.at[a], value[a]);
  }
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
