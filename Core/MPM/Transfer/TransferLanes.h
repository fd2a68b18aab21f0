#if defined(PM_TRANSFER_LANES_H) == defined(HWY_TARGET_TOGGLE)
#ifdef PM_TRANSFER_LANES_H
#undef PM_TRANSFER_LANES_H
#else
#define PM_TRANSFER_LANES_H
#endif

#include <array>

#include "Core/Simd/Quads.h"
#include "Core/Simd/Records.h"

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

template <int D, int W, bool InStrips = false>
struct Stencil {
  static constexpr int edge = mpm::Layout{D}.tileEdge();
  static constexpr int strideX = InStrips ? mpm::Layout::stripFloats : 4;
  static constexpr int strideY = strideX * (InStrips ? mpm::Layout{D}.stripsInRow() : edge);
  static constexpr int strideZ = strideY * edge;

  explicit Stencil(const Vec<Floats, D>& position) {
    constexpr int strides[3] = {strideX, strideY, strideZ};
    Floats first = 0.0;
    int highest = 0;
    for (int a = 0; a < D; ++a) {
      const Floats base = floor(position[a] - mpm::Spline{W}.lead());
      offset[a] = position[a] - base;
      first += strides[a] * base;
      highest += strides[a] * (edge - W);
    }
    // The limits only ever act in a run that has diverged, and keep it within the tile.
    storeIndices(first, highest, start);
  }

  Vec<Floats, D> offset;                  ///< From the first node.
  alignas(64) std::int32_t start[lanes];  ///< The first node's first float.
};

/// A weighted sum along one axis, and its moment about the second node.
struct AlongAxis {
  Floats sum;
  Floats moment;
};

template <int W, class Weight, class Value>
AlongAxis sumAlong(const Weight& weight, const Value& value) {
  const Floats first = weight(0) * value(0);
  AlongAxis along{first + weight(1) * value(1) + weight(2) * value(2),
                  weight(2) * value(2) - first};
  if constexpr (W == 4) {
    const Floats last = weight(3) * value(3);
    along = {along.sum + last, along.moment + 2.0 * last};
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
  alignas(64) float sums[D][lanes][16];
  for (int lane = 0; lane < lanes; ++lane) {
    auto alongY = makeVec<Floats, W>([&](int y) { return weights[1][y].all(lane); });
    auto alongZ = makeVec<Floats, W>([&](int z) { return weights[D - 1][z].all(lane); });
    const float* const corner = tile + stencil.start[lane];
    for (int part = 0; part < 4 * W; part += lanes) {
      constexpr int planeCount = D == 2 ? 1 : W;
      auto planes = makeVec<AlongAxis, planeCount>([&](int z) {
        auto rows = makeVec<Floats, W>([&](int y) {
          return Floats::load(corner + y * stencil.strideY + z * stencil.strideZ + part);
        });
        return sumAlong<W>([&](int y) { return alongY[y]; }, [&](int y) { return rows[y]; });
      });
      AlongAxis along = planes[0];
      if constexpr (D == 3) {
        along = sumAlong<W>([&](int z) { return alongZ[z]; }, [&](int z) { return planes[z].sum; });
        sumOver<W>([&](int z) { return alongZ[z] * planes[z].moment; }).store(&sums[1][lane][part]);
      }
      along.sum.store(&sums[0][lane][part]);
      along.moment.store(&sums[D - 1][lane][part]);
    }
  }

  Sample<D> sample;
#pragma GCC unroll 3
  for (int kind = 0; kind < D; ++kind) {
    auto halves = makeVec<Vec<Floats, 8>, 2>([&](std::ptrdiff_t half) {
      return floatsOf([&](int lane) {
        const float* nodes = &sums[kind][lane][8 * half];
        return lanes < 8 && W == 3 && half == 1 ? joined(loadRecord<Float4>(nodes), Float4{})
                                                : loadRecord<Float8>(nodes);
      });
    });
    for (int a = 0; a < D; ++a) {
      AlongAxis along = sumAlong<W>([&](int x) { return Floats::load(weights[0][x].at); },
                                    [&](int x) { return halves[x / 2][x % 2 * 4 + a]; });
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

template <int D, int W, bool InStrips>
PM_OUT_OF_LINE void scatterWith(float* tile, int count, const Vec<Floats, D>& position, Floats mass,
                                const Vec<Floats, D>& value, const Mat<Floats, D>& slope) {
  static constexpr auto nodes = rowTable<W>([](int x) { return x; });
  static constexpr auto peaks = rowTable<W>([](int x) { return mpm::Spline{W}.peak(x); });
  static constexpr auto bends = rowTable<W>([](int x) { return mpm::Spline{W}.bend(x); });
  static constexpr auto vertices = rowTable<W>([](int x) { return mpm::Spline{W}.vertex(x); });
  static constexpr auto twists = rowTable<W>([](int x) { return mpm::Spline{W}.twist(x); });
  constexpr mpm::Spline spline{W};

  const Stencil<D, W, InStrips> stencil(position);
  const auto pack = [](const Vec<Floats, D>& vector, Floats last, Quads& quads) {
    storeRecords<4>({vector[0], vector[1], D == 3 ? vector[D - 1] : Floats(0.0), last},
                    quads.at[0]);
  };
  Quads first;
  Quads steps[D];
  pack(makeVec<Floats, D>([&](int a) {
         return value[a] - sumOver<D>([&](int b) { return slope(a, b) * stencil.offset[b]; });
       }),
       mass, first);
  for (int b = 0; b < D; ++b) {
    pack(makeVec<Floats, D>([&](int a) { return slope(a, b); }), 0.0, steps[b]);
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

  // Strips go in the order of the records, which parts neighbours that would wait for each other's
  // sums.
  static constexpr auto lanesOfRecords = [] {
    std::array<int, lanes> table{};
    for (int lane = 0; lane < lanes; ++lane) {
      table[placeOfRecord(lane)] = lane;
    }
    return table;
  }();
  for (int turn = 0; turn < (InStrips ? lanes : count); ++turn) {
    const int lane = InStrips ? lanesOfRecords[turn] : turn;
    const int record = InStrips ? turn : placeOfRecord(turn);
    for (int part = 0; part < 4 * W && lane < count; part += lanes) {
      const Floats away = offsetX.all(lane) - Floats::load(&vertices[part]);
      Floats curve = Floats::load(&bends[part]);
      if constexpr (W == 4) {
        curve += away * Floats::load(&twists[part]);
      }
      const Floats weightX = Floats::load(&peaks[part]) + curve * away * away;
      const Floats stepY = weightX * steps[1].repeated(record, part);
      const Floats stepZ = weightX * steps[D - 1].repeated(record, part);
      Floats planeValue = weightX * (first.repeated(record, part) +
                                     Floats::load(&nodes[part]) * steps[0].repeated(record, part));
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
  (spline.width == 3 ? scatterWith<D, 3, false> : scatterWith<D, 4, false>)(tile, count, position,
                                                                            mass, value, slope);
}

/// The same for the layer Motion.
template <int D>
void scatterMotion(const mpm::RunTask& task, int count, const Vec<Floats, D>& position, Floats mass,
                   const Vec<Floats, D>& value, const Mat<Floats, D>& slope) {
  if (task.strips != nullptr) {
    scatterWith<D, 3, true>(task.strips, count, position, mass, value, slope);
  } else {
    scatter(task.spline, task.to[mpm::Motion], count, position, mass, value, slope);
  }
}

template <int D>
HWY_FLATTEN void foldStrips(float* strips, float* tile) {
  constexpr mpm::Layout layout{D};
  constexpr int edge = layout.tileEdge();
  constexpr int count = layout.stripsInRow();
  constexpr int rowFloats = count * mpm::Layout::stripFloats;
  for (int row = 0; row < layout.rowsInTile(); ++row, strips += rowFloats, tile += 4L * edge) {
    Float4 nodes[edge] = {};
#pragma GCC unroll 16
    for (std::ptrdiff_t x = 0; x < count; ++x) {
      const float* strip = strips + x * mpm::Layout::stripFloats;
      nodes[x] += loadRecord<Float4>(strip);
      nodes[x + 1] += loadRecord<Float4>(strip + 4);
      nodes[x + 2] = loadRecord<Float4>(strip + 8);
    }
#pragma GCC unroll 16
    for (std::ptrdiff_t x = 0; x < edge; ++x) {
      storeRecord(nodes[x], tile + 4 * x);
    }
#pragma GCC unroll 16
    for (int i = 0; i < rowFloats; i += lanes) {
      Floats(0.0).store(strips + i);
    }
  }
}

}  // namespace pm::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
