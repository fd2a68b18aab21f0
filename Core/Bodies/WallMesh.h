#pragma once

#include "Core/Bodies/MovingWall.h"
#include "Core/Math/BoxTree.h"
#include "Core/Seeding/Ball.h"

namespace pm {

/// A wall's facets, searched in the wall's own frame so that motion costs nothing.
struct WallMesh {
  WallMesh(const MovingWall& source, int dimension);

  /// The corners of its bounds, where they are now.
  std::array<Vector3, 8> corners() const;

  /// Whether it passes through the ball, where it is now.
  bool cuts(const Ball& ball) const;

  const MovingWall& motion;
  const Wall& wall;
  BoxTree tree;
  Points normals;  ///< Zero for a facet without area.
  Box bounds;
};

inline bool anyCuts(const std::vector<WallMesh>& walls, const Ball& ball) {
  return std::any_of(walls.begin(), walls.end(),
                     [&](const WallMesh& mesh) { return mesh.cuts(ball); });
}

}  // namespace pm
