#pragma once

#include "Core/MPM/Transfer/ThreadTransfers.h"

// A team adds up what its particles give. Each member takes one node of the stencil, and sums over
// the particles in a cell before it adds to the tile.
namespace pm::PM_THREAD_LANES {

/// As an atomic, which needs no wait for the old value. Only one team writes to a tile.
PM_PORTABLE inline void addTo(Quad& node, const Quad& part) {
#if __CUDA_ARCH__ >= 900
  atomicAdd(reinterpret_cast<float4*>(&node), float4{part[0], part[1], part[2], part[3]});
#else
  for (int i = 0; i < 4; ++i) {
    addAtomically(&node[i], part[i]);
  }
#endif
}

/// One node of every stencil, with its part of mpm::Spline::weight worked out ahead.
template <int D, int W>
class StencilNode {
 public:
  static constexpr int count = D == 2 ? W * W : W * W * W;

  PM_PORTABLE explicit StencilNode(int number) {
    constexpr mpm::Spline spline{W};
    const int node[3] = {number % W, number / W % W, number / (W * W)};
    step_ = Stencil<D>::stepTo(node[0], node[1], node[2]);
    for (int a = 0; a < D; ++a) {
      for (int i = 0; i < W; ++i) {
        if (i == 0 || i == node[a]) {
          place_[a] = static_cast<float>(i);
          vertex_[a] = static_cast<float>(spline.vertex(i));
          peak_[a] = static_cast<float>(spline.peak(i));
          bend_[a] = static_cast<float>(spline.bend(i));
          twist_[a] = static_cast<float>(spline.twist(i));
        }
      }
    }
  }

  PM_PORTABLE int step() const { return step_; }

  PM_PORTABLE void add(const Deposit& deposit, Quad& sum) const {
    const Quad stencil = deposit.stencil;
    float weight = 1;
    for (int a = 0; a < D; ++a) {
      const float away = stencil[a] - vertex_[a];
      weight *= peak_[a] + (W == 3 ? bend_[a] : bend_[a] + away * twist_[a]) * away * away;
    }
    for (int a = 0; a < D; ++a) {
      const Quad line = deposit.lines[a];
      float there = line[3];
      for (int b = 0; b < D; ++b) {
        there += line[b] * (place_[b] - stencil[b]);
      }
      sum[a] += weight * there;
    }
    sum[3] += weight * stencil[3];
  }

 private:
  int step_;
  Vec<float, D> place_{}, vertex_{}, peak_{}, bend_{}, twist_{};
};

/// For a row in which the members `giving` have made a deposit.
template <int D, int W>
PM_PORTABLE void addDeposits(const Deposit* row, Members giving, Quad* tile) {
  using Node = StencilNode<D, W>;
  const Members lastInCell =
      giving & membersWhere([&](int member) {
        return member == teamSize - 1 || row[member].first != row[member + 1].first;
      });
  for (int done = 0; done < Node::count; done += teamSize) {
    forMembers([&](int member) {
      const Node node(done + member);
      Members left = giving;
      for (Members lasts = lastInCell; lasts != 0; lasts &= lasts - 1) {
        const int last = lowestOf(lasts);
        Quad sum{};
#ifdef __CUDA_ARCH__
#pragma unroll 2
#endif
        for (int particle = lowestOf(left); particle <= last; ++particle) {
          node.add(row[particle], sum);
        }
        if (done + member < Node::count) {
          addTo(tile[row[last].first + node.step()], sum);
        }
        left &= ~1U << last;
        // The sums of a node then come in the same order in every run.
        keepInStep();
      }
    });
  }
}

}  // namespace pm::PM_THREAD_LANES
