#pragma once

#include "Core/Bodies/MovingWall.h"
#include "Core/Math/BoxTree.h"

namespace pm {

/// A wall's facets, searched in the wall's own frame so that motion costs nothing.
struct WallMesh {
  WallMesh(const MovingWall& source, int dimension);

  /// The corners of its bounds, where they are now.
  std::array<Vector3, 8> corners() const;

  const MovingWall& motion;
  const Wall& wall;
  BoxTree tree;
  Points normals;  ///< Zero for a facet without area.
  Box bounds;
};

}  // namespace pm
