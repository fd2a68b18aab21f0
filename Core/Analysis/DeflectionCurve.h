#pragma once

#include <optional>

#include "Core/Parallel/Ranks.h"
#include "Core/Stepping/Frame.h"

namespace pm {

/// A line through an undeformed body.
struct CurveLine {
  /// If the two are equal, the body's long axis.
  Vector3 start = Vector3::Zero();
  Vector3 end = Vector3::Zero();
  int intervals = 100;
  /// Along which deflection counts as positive. If 0: the way across the line in which the body
  /// moves most, signed so that its largest component is positive.
  Vector3 direction = Vector3::Zero();
};

/// The displacement at a place, or nothing outside the body.
using Interpolation = std::function<std::optional<Vector3>(const Vector3&)>;

/// For points that are divided among ranks: the id of each of this rank's.
struct Piece {
  Ranks ranks;
  std::vector<int> ids;
};

/// Samples displacements, known at scattered points, along a line. Returns Distance, Position,
/// Displacement, Deflection, Slope and Curvature for the samples that lie in the body, and fills in
/// what `line` left open. `weights` (masses, or all 1) place the long axis. A mesh brings its own
/// `interpolation`, and the points then give only slope and curvature.
std::vector<Array> deflectionCurve(const Points& restPositions, const Points& displacements,
                                   const Eigen::VectorXd& weights, CurveLine& line,
                                   const Interpolation& interpolation = {},
                                   const Piece& piece = {});

}  // namespace pm
