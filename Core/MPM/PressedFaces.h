#pragma once

#include <vector>

#include "Core/Math/AreaGain.h"

// The surface under pressure as plain data, for the CPU and a device. Lengths are in cells.
namespace pm::mpm {

struct PressedFace {
  int corners[3];
  int load;
  double pressure;          ///< The force on a face of one cell, before the schedule.
  Vec<double, 3> edges[2];  ///< At rest, from the first corner.
  double widening;          ///< As PressedSurface::wideningOf.

  /// What the force on each corner has gained, given the displacements of all corners.
  PM_PORTABLE Vec<double, 3> gain(const Vec<double, 3>* moved, int dimension) const {
    // Particles this much farther apart no longer share the grid: the face spans a crack, and
    // bears nothing.
    constexpr double mostStretch = 4;
    Vec<double, 3> changes[2];
    bool isTorn = false;
    for (int i = 0; i < 2; ++i) {
      changes[i] = minus(moved[corners[i + 1]], moved[corners[0]]);
      const auto edge = makeVec<double, 3>([&](int a) { return edges[i][a] + changes[i][a]; });
      isTorn = isTorn || dot(edge, edge) > mostStretch * mostStretch * dot(edges[i], edges[i]);
    }
    for (int i = 0; i < 2 && isTorn; ++i) {
      changes[i] = minus(Vec<double, 3>{}, edges[i]);
    }
    Vec<double, 3> area = areaGained(edges[0], edges[1], changes[0], changes[1], dimension);
    widen(area, edges[0], widening * (moved[corners[0]][0] + moved[corners[1]][0]) / 2);
    return makeVec<double, 3>([&](int a) { return -pressure / dimension * area[a]; });
  }
};

/// A corner moves with a weighted sum of particles, and hands its force to them alike.
struct CornerShare {
  int corner;
  int particle;  ///< Among PressedFaces::particles.
  double weight;
};

struct PressedParticle {
  int particle;  ///< Its id.
  Vec<double, 3> particleStart;
};

struct PressedFaces {
  int cornerCount = 0;
  std::vector<PressedFace> faces;
  std::vector<CornerShare> shares;
  std::vector<PressedParticle> particles;  ///< In order of id.
};

}  // namespace pm::mpm
