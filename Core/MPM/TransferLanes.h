#pragma once

#include <cstring>

#include "Core/MPM/Kernels.h"
#include "Core/MPM/Spline.h"
#include "Core/Numerics/Lanes.h"

// Transfers between a tile and one register of particles. Laws work across particles, but the
// transfers work across a particle's row of three nodes: that needs no gather instruction, and no
// two lanes ever add to the same node.
namespace pm::PM_KERNEL_SET {

namespace hn = hwy::HWY_NAMESPACE;
using HWY_NAMESPACE::Floats;

constexpr int lanes = Floats::count;
constexpr int rowFloats = 12;

/// Four floats for each lane, which turn into four registers and back.
struct alignas(64) Quads {
  float at[lanes][4];

  static Vec<Floats, 4> unpack(const float* quads) {
    Vec<Floats, 4> parts;
    hn::LoadInterleaved4(Floats::Tag(), quads, parts[0].raw, parts[1].raw, parts[2].raw,
                         parts[3].raw);
    return parts;
  }

  template <int D>
  static void pack(const Vec<Floats, D>& vector, Floats last, float* quads) {
    const Floats third = D == 3 ? vector[D - 1] : Floats(0.0);
    hn::StoreInterleaved4(vector[0].raw, vector[1].raw, third.raw, last.raw, Floats::Tag(), quads);
  }

  /// One lane's quad, repeated along a row of nodes, from float `start` of the row on.
  Floats repeated(int lane, int start) const {
    return lanes >= 4 ? Floats(hn::LoadDup128(Floats::Tag(), at[lane]))
                      : Floats::load(at[lane] + start % 4);
  }
};

struct alignas(64) PerLane {
  float at[lanes];

  PerLane& operator=(Floats values) {
    values.store(at);
    return *this;
  }
  Floats all(int lane) const { return hn::Set(Floats::Tag(), at[lane]); }
};

template <int D>
struct Stencil {
  static constexpr int edge = mpm::Layout{D}.tileEdge();
  static constexpr int strideY = 4 * edge;
  static constexpr int strideZ = strideY * edge;

  explicit Stencil(const Vec<Floats, D>& position) {
    const hn::RebindToSigned<Floats::Tag> integers;
    auto node = hn::Zero(integers);
    for (int a = D - 1; a >= 0; --a) {
      const Floats base = floor(position[a] - 0.5);
      offset[a] = position[a] - base;
      // The clamp only ever acts in a run that has diverged, and keeps it within the tile.
      node = hn::Add(hn::ShiftLeft < D == 2 ? 4 : 3 > (node),
                     hn::Clamp(hn::ConvertTo(integers, base.raw), hn::Zero(integers),
                               hn::Set(integers, edge - 3)));
    }
    static_assert(edge == (D == 2 ? 16 : 8));
    hn::Store(hn::ShiftLeft<2>(node), integers, start);
  }

  Vec<Floats, D> offset;                  ///< From the first node.
  alignas(64) std::int32_t start[lanes];  ///< The first node's first float.
};

/// Interpolates the velocity and its gradient (the affine matrix of APIC).
template <int D>
void gather(const float* tile, const Vec<Floats, D>& position, Vec<Floats, D>& velocity,
            Mat<Floats, D>& rate) {
  const Stencil<D> stencil(position);
  PerLane weights[D][3];
  PerLane slopes[D][3];
  for (int a = 1; a < D; ++a) {
    for (int node = 0; node < 3; ++node) {
      weights[a][node] = mpm::splineWeight(stencil.offset[a], node);
      slopes[a][node] = mpm::splineSlope(stencil.offset[a], node);
    }
  }

  // Summed over y and z, for each node along x: the velocity, then its slope along y and z.
  Quads sums[D][3];
  for (int lane = 0; lane < lanes; ++lane) {
    alignas(64) float rows[D][16];
    for (int part = 0; part < rowFloats; part += lanes) {
      const auto sumPlane = [&](int z, const PerLane* factors) {
        const float* first = tile + stencil.start[lane] + z * stencil.strideZ + part;
        return sumOver<3>([&](int y) {
          return factors[y].all(lane) * Floats::load(first + y * stencil.strideY);
        });
      };
      if constexpr (D == 2) {
        sumPlane(0, weights[1]).store(rows[0] + part);
        sumPlane(0, slopes[1]).store(rows[1] + part);
      } else {
        const auto values = makeVec<Floats, 3>([&](int z) { return sumPlane(z, weights[1]); });
        const auto alongY = makeVec<Floats, 3>([&](int z) { return sumPlane(z, slopes[1]); });
        sumOver<3>([&](int z) {
          return weights[2][z].all(lane) * values[z];
        }).store(rows[0] + part);
        sumOver<3>([&](int z) {
          return weights[2][z].all(lane) * alongY[z];
        }).store(rows[1] + part);
        sumOver<3>([&](int z) { return slopes[2][z].all(lane) * values[z]; }).store(rows[2] + part);
      }
    }
    for (int kind = 0; kind < D; ++kind) {
      for (int x = 0; x < 3; ++x) {
        std::memcpy(sums[kind][x].at[lane], rows[kind] + 4 * x, 4 * sizeof(float));
      }
    }
  }

  velocity = makeVec<Floats, D>([](int) { return Floats(0.0); });
  rate = scaledIdentity<Floats, D>(0.0);
  for (int x = 0; x < 3; ++x) {
    const Floats weight = mpm::splineWeight(stencil.offset[0], x);
    const Floats slope = mpm::splineSlope(stencil.offset[0], x);
    for (int kind = 0; kind < D; ++kind) {
      const Vec<Floats, 4> sum = Quads::unpack(sums[kind][x].at[0]);
      for (int a = 0; a < D; ++a) {
        if (kind == 0) {
          velocity[a] += weight * sum[a];
        }
        rate(a, kind) += (kind == 0 ? slope : weight) * sum[a];
      }
    }
  }
}

/// For each float of a row of nodes: a constant of its node's weight, or the node's number.
template <class Entry>
constexpr std::array<float, 16> rowTable(Entry entry) {
  std::array<float, 16> table{};
  for (int i = 0; i < rowFloats; ++i) {
    table[i] = static_cast<float>(entry(i / 4));
  }
  return table;
}

/// Adds weight·(value + slope·(node − position)) and weight·mass to the nodes, for `count` lanes.
template <int D>
void scatter(float* tile, int count, const Vec<Floats, D>& position, Floats mass,
             const Vec<Floats, D>& value, const Mat<Floats, D>& slope) {
  static constexpr auto nodes = rowTable([](int x) { return x; });
  static constexpr auto peaks = rowTable(mpm::splinePeak);
  static constexpr auto bends = rowTable(mpm::splineBend);
  static constexpr auto vertices = rowTable(mpm::splineVertex);

  const Stencil<D> stencil(position);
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
  constexpr int planes = D == 2 ? 1 : 3;
  PerLane offsetX;
  PerLane weights[planes][3];
  offsetX = stencil.offset[0];
  for (int z = 0; z < planes; ++z) {
    for (int y = 0; y < 3; ++y) {
      const Floats weightY = mpm::splineWeight(stencil.offset[1], y);
      weights[z][y] = D == 2 ? weightY : weightY * mpm::splineWeight(stencil.offset[D - 1], z);
    }
  }

  for (int lane = 0; lane < count; ++lane) {
    for (int part = 0; part < rowFloats; part += lanes) {
      const Floats away = offsetX.all(lane) - Floats::load(&vertices[part]);
      const Floats weightX = Floats::load(&peaks[part]) + Floats::load(&bends[part]) * away * away;
      const Floats stepY = weightX * steps[1].repeated(lane, part);
      const Floats stepZ = weightX * steps[D - 1].repeated(lane, part);
      Floats planeValue = weightX * (first.repeated(lane, part) +
                                     Floats::load(&nodes[part]) * steps[0].repeated(lane, part));
      float* const corner = tile + stencil.start[lane] + part;
      for (int z = 0; z < planes; ++z, planeValue += stepZ) {
        Floats rowValue = planeValue;
        for (int y = 0; y < 3; ++y, rowValue += stepY) {
          float* row = corner + y * stencil.strideY + z * stencil.strideZ;
          (Floats::load(row) + weights[z][y].all(lane) * rowValue).store(row);
        }
      }
    }
  }
}

}  // namespace pm::PM_KERNEL_SET
