#pragma once

#include "Core/Math/Geometry.h"

namespace pm {

/// How a body enters the run: as copies at random places, or as a stream.
struct Insertion {
  int copies = 0;       ///< 0: the body itself, where it is.
  double rate = 0;      ///< Copies in a unit of time; 0 for all at once.
  double massRate = 0;  ///< In place of `rate`.
  double mass = 0;      ///< In all, in place of `copies`.
  double start = 0;

  /// Maps the cube from −1 to 1, or the ball in it, to the region that holds the copies' centres.
  Eigen::Affine3d placement = Eigen::Affine3d::Identity();
  bool isRound = false;
  /// If not empty, the region's own shape: a closed one, or a surface that copies pass through.
  std::vector<Facet> facets;
  bool isSurface = false;

  int seed = 1;  ///< Also for random sizes and strengths.
  bool turns = true;

  /// From `start` on, the body's material leaves it at the body's velocity, and is replenished.
  bool streams = false;
  double duration = 0;  ///< Of the stream; 0 for ever.

  bool addsMaterial() const { return copies > 0 || streams; }
};

/// Throws an Error for values that no solver could use.
void check(const Insertion& insertion);

}  // namespace pm
