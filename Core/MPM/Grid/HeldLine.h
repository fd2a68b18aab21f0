#pragma once

#include <cmath>
#include <cstdint>

#include "Core/Math/Tensor.h"

namespace pm::mpm {

/// Some parts of a solid (see Parts.h), a bit for each. Parts that share a bit are taken for one.
using PartSet = std::uint64_t;
constexpr PartSet setOfPart(int part) { return PartSet{1} << (part % 64); }

/// Nodes in a row that a support holds for one group of bodies. Their velocities differ from the
/// support's in proportion to their distances from its border, so the border holds where it truly
/// lies between them. A node well within the support is a line of its own, at a distance of 0.
///
/// A line follows the support on fixed axes, and a particle beside it on free ones. Places are in
/// cells.
struct HeldLine {
  Vec<int, 3> first;
  Vec<int, 3> step;  ///< Towards the free material.
  int count;
  double distance;          ///< Of the first node.
  Vec<double, 3> gradient;  ///< Of the distance.
  double least;             ///< Distances are raised to this,
  double most;              ///< and nodes from this one on are free.
  int group;
  PartSet parts;
  int particle;
  Vec<double, 3> particleStart;

  /// Calls visit(node, distance) for the nodes that it holds once it has moved.
  template <class Visit>
  PM_PORTABLE void forNodes(const Vec<double, 3>& moved, const Visit& visit) const {
    const auto shift = makeVec<double, 3>([&](int a) { return std::round(moved[a]); });
    for (int i = 0; i < count; ++i) {
      const double own = distance + sumOver<3>([&](int a) {
                           return gradient[a] * (i * step[a] + shift[a] - moved[a]);
                         });
      if (own < most) {
        visit(makeVec<int, 3>(
                  [&](int a) { return first[a] + i * step[a] + static_cast<int>(shift[a]); }),
              own < least ? least : own);
      }
    }
  }
};

}  // namespace pm::mpm
