#pragma once

#include "Core/FEA/Mesh/CurveNodes.h"

namespace pm::fea {

/// A corner node to be.
struct Sample {
  Vector3 position;
  /// Outward, for one on a face; else 0. The two sides of a thin wall or slit do not crowd each
  /// other.
  Vector3 normal = Vector3::Zero();
  double size = 0;

  bool isOutside = false;  ///< It is there to keep flat cells from covering a convex face.

  bool sharesSideWith(const Sample& other) const { return normal.dot(other.normal) > -0.5; }
};

/// Nodes about a size apart, at random but the same each time: those of the curves, then on the
/// faces, inside, and outside. Random places keep cells from being flat, and the mesh from having a
/// grain.
std::vector<Sample> sampleDomain(const Domain& domain, const Features& features,
                                 const CurveNodes& curves);

}  // namespace pm::fea
