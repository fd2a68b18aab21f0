#pragma once

#include "Core/Math/BoxTree.h"
#include "Core/Model/Model.h"

namespace pm::dem {

/// A wall's facets, searched in the wall's own frame so that motion costs nothing.
struct WallMesh {
  WallMesh(const Wall& source, int dimension);

  /// The corners of its bounds, where they are at `time`.
  std::array<Vector3, 8> cornersAt(double time) const;

  const Wall& wall;
  BoxTree tree;
  Points normals;  ///< Zero for a facet without area.
  Box bounds;
};

}  // namespace pm::dem
