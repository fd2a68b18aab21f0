#pragma once

#include "Core/FEA/Mesh/Features.h"

namespace pm::fea {

/// A piece of a curve that is to be an edge of the mesh.
struct Segment {
  std::array<int, 2> nodes;
  const Curve* curve;
  double start;
  double end;

  Vector3 middle() const { return curve->at((start + end) / 2); }
};

/// Nodes at the corners, where regions end, and evenly along the curves between those.
struct CurveNodes {
  /// It refers to `features`.
  CurveNodes(const Domain& domain, const Features& features);

  Points nodes;
  std::vector<Segment> segments;
};

}  // namespace pm::fea
