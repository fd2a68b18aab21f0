#if defined(PM_TRANSFER_LANES_H) == defined(HWY_TARGET_TOGGLE)
#ifdef PM_TRANSFER_LANES_H
#undef PM_TRANSFER_LANES_H
#else
#define PM_TRANSFER_LANES_H
#endif

#include <array>

#include "Core/Simd/Quads.h"

// It needs Floats.
#include "Core/MPM/Transfer/Sample.h"

HWY_BEFORE_NAMESPACE();
// Transfers between a tile and a few particles. Laws work across particles, but the
// transfers work across a particle's row of nodes: that needs no gather instruction, and no
// two lanes ever add to the same node.
namespace pm::HWY_NAMESPACE {

struct alignas(64) PerLane {
  float at[lanes];

  PerLane& operator=(Floats values) {
    values.store(at);
    return *this;
  }
  Floats all(int lane) const { return Floats::all(at + lane); }
};

template <int D, int W>
struct Stencil {
  static constexpr int edge = mpm::Layout{D}.tileEdge();
  static constexpr int strideY = 4 * edge;
  static constexpr int strideZ = strideY * edge;

  explicit Stencil(const Vec<Floats, D>& position) {
    Floats node = 0.0;
    int highest = 0;
    for (int a = D - 1; a >= 0; --a) {
      const Floats base = floor(position[a] - mpm::Spline{W}.lead());
      offset[a] = position[a] - base;
      node = node * edge + base;
      highest = highest * edge + edge - W;
    }
    // The limits only ever act in a run that has diverged, and keep it within the tile.
    storeIndices(4.0 * node, 4 * highest, start);
  }

  Vec<Floats, D> offset;                  ///< From the first node.
  alignas(64) std::int32_t start[lanes];  ///< The first node's first float.
};

/// A weighted sum along one axis, and its moment about the second node.
struct AlongAxis {
  Floats sum;
  Floats moment;
};

template <int W, class Term>
AlongAxis sumAlong(const Term& term) {
  auto terms = makeVec<Floats, W>(term);
  AlongAxis along{terms[0] + terms[2] + terms[1], terms[2] - terms[0]};
  if constexpr (W == 4) {
    along = {along.sum + terms[3], along.moment + 2.0 * terms[3]};
  }
  return along;
}

// The transfers stay out of line, so that all laws share one copy of each.
template <int D, int W>
PM_OUT_OF_LINE Sample<D> gatherWith(const float* tile, const Vec<Floats, D>& position) {
  constexpr mpm::Spline spline{W};
  const Stencil<D, W> stencil(position);
  PerLane weights[D][W];
  for (int a = 0; a < D; ++a) {
    for (int node = 0; node < W; ++node) {
      weights[a][node] = spline.weight(stencil.offset[a], node);
    }
  }

  // Summed over y and z, for each node along x: the velocity, then its moments along y and z.
  Quads sums[D][W];
  for (int lane = 0; lane < lanes; ++lane) {
    for (int part = 0; part < 4 * W; part += lanes) {
      const auto keep = [&](int kind, Floats row) {
        Quads::unpackRow<W>(row, part, [&](int x) { return sums[kind][x].at[lane]; });
      };
      auto planes = makeVec < AlongAxis,
           D == 2 ? 1
                  : W > ([&](int z) {
                      const float* first = tile + stencil.start[lane] + z * stencil.strideZ + part;
                      return sumAlong<W>([&](int y) {
                        return weights[1][y].all(lane) * Floats::load(first + y * stencil.strideY);
                      });
                    });
      if constexpr (D == 2) {
        keep(0, planes[0].sum);
        keep(1, planes[0].moment);
      } else {
        AlongAxis along =
            sumAlong<W>([&](int z) { return weights[2][z].all(lane) * planes[z].sum; });
        keep(0, along.sum);
        keep(1, sumOver<W>([&](int z) { return weights[2][z].all(lane) * planes[z].moment; }));
        keep(2, along.moment);
      }
    }
  }

  Sample<D> sample;
  for (int kind = 0; kind < D; ++kind) {
    auto nodes =
        makeVec<Vec<Floats, 4>, W>([&](int x) { return Floats::loadQuads(sums[kind][x].at[0]); });
    for (int a = 0; a < D; ++a) {
      AlongAxis along =
          sumAlong<W>([&](int x) { return Floats::load(weights[0][x].at) * nodes[x][a]; });
      if (kind == 0) {
        sample.value[a] = along.sum;
      }
      sample.gradient(a, kind) =
          spline.inverseInertia() *
          ((kind == 0 ? along.moment : along.sum) - (stencil.offset[kind] - 1.0) * sample.value[a]);
    }
  }
  return sample;
}

template <int D>
Sample<D> gather(mpm::Spline spline, const float* tile, const Vec<Floats, D>& position) {
  return spline.width == 3 ? gatherWith<D, 3>(tile, position) : gatherWith<D, 4>(tile, position);
}

/// For each float of a row of nodes: a constant of its node's weight, or the node's number.
template <int W, class Entry>
constexpr std::array<float, 16> rowTable(Entry entry) {
  std::array<float, 16> table{};
  for (int i = 0; i < 4 * W; ++i) {
    table[i] = static_cast<float>(entry(i / 4));
  }
  return table;
}

template <int D, int W>
PM_OUT_OF_LINE void scatterWith(float* tile, int count, const Vec<Floats, D>& position, Floats mass,
                                const Vec<Floats, D>& value, const Mat<Floats, D>& slope) {
  static constexpr auto nodes = rowTable<W>([](int x) { return x; });
  static constexpr auto peaks = rowTable<W>([](int x) { return mpm::Spline{W}.peak(x); });
  static constexpr auto bends = rowTable<W>([](int x) { return mpm::Spline{W}.bend(x); });
  static constexpr auto vertices = rowTable<W>([](int x) { return mpm::Spline{W}.vertex(x); });
  static constexpr auto twists = rowTable<W>([](int x) { return mpm::Spline{W}.twist(x); });
  constexpr mpm::Spline spline{W};

  const Stencil<D, W> stencil(position);
  Quads first;
  Quads steps[D];
  Quads::pack(makeVec<Floats, D>([&](int a) {
                return value[a] -
                       sumOver<D>([&](int b) { return slope(a, b) * stencil.offset[b]; });
              }),
              mass, first.at[0]);
  for (int b = 0; b < D; ++b) {
    Quads::pack(makeVec<Floats, D>([&](int a) { return slope(a, b); }), 0.0, steps[b].at[0]);
  }
  constexpr int planes = D == 2 ? 1 : W;
  PerLane offsetX;
  PerLane weights[planes][W];
  offsetX = stencil.offset[0];
  for (int z = 0; z < planes; ++z) {
    for (int y = 0; y < W; ++y) {
      const Floats weightY = spline.weight(stencil.offset[1], y);
      weights[z][y] = D == 2 ? weightY : weightY * spline.weight(stencil.offset[D - 1], z);
    }
  }

  for (int lane = 0; lane < count; ++lane) {
    for (int part = 0; part < 4 * W; part += lanes) {
      const Floats away = offsetX.all(lane) - Floats::load(&vertices[part]);
      Floats curve = Floats::load(&bends[part]);
      if constexpr (W == 4) {
        curve += away * Floats::load(&twists[part]);
      }
      const Floats weightX = Floats::load(&peaks[part]) + curve * away * away;
      const Floats stepY = weightX * steps[1].repeated(lane, part);
      const Floats stepZ = weightX * steps[D - 1].repeated(lane, part);
      Floats planeValue = weightX * (first.repeated(lane, part) +
                                     Floats::load(&nodes[part]) * steps[0].repeated(lane, part));
      float* const corner = tile + stencil.start[lane] + part;
      for (int z = 0; z < planes; ++z, planeValue += stepZ) {
        Floats rowValue = planeValue;
        for (int y = 0; y < W; ++y, rowValue += stepY) {
          float* row = corner + y * stencil.strideY + z * stencil.strideZ;
          (Floats::load(row) + weights[z][y].all(lane) * rowValue).store(row);
        }
      }
    }
  }
}

/// Adds weight·(value + slope·(node − position)) and weight·mass to the nodes, for `count` lanes.
template <int D>
void scatter(mpm::Spline spline, float* tile, int count, const Vec<Floats, D>& position,
             Floats mass, const Vec<Floats, D>& value, const Mat<Floats, D>& slope) {
  (spline.width == 3 ? scatterWith<D, 3> : scatterWith<D, 4>)(tile, count, position, mass, value,
                                                              slope);
}

}  // namespace pm::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
