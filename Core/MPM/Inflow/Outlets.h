#pragma once

#include "Core/Bodies/WallMesh.h"
#include "Core/MPM/Particles/ParticleStore.h"

namespace pm::mpm {

/// The walls that remove what touches them.
class Outlets {
 public:
  /// In cells: as near as a particle touches any wall. It cannot pass an outlet unseen if it is
  /// looked at each time that it may have moved this far.
  static constexpr double range = 0.5;

  /// It refers to the walls.
  Outlets(const MovingWalls& walls, const Space& space);

  bool isEmpty() const { return meshes_.empty(); }
  /// In cells, at present.
  double topSpeed() const;

  /// By run, the slots that touch one.
  std::vector<std::vector<int>> touchingSlots(const ParticleStore& store, int threads) const;

 private:
  bool touches(const Vector3& place, const WallMesh& mesh, const std::vector<int>& facets) const;

  Space space_;
  std::vector<WallMesh> meshes_;
};

}  // namespace pm::mpm
