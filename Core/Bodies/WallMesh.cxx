#include "Core/Bodies/WallMesh.h"

namespace pm::dem {

WallMesh::WallMesh(const Wall& source, int dimension) : wall(source), tree(source.facets) {
  for (const Facet& facet : wall.facets) {
    normals.push_back(areaVector(facet, dimension).normalized());
    bounds.extend(boundsOf(facet));
  }
}

std::array<Vector3, 8> WallMesh::cornersAt(double time) const {
  const Eigen::Isometry3d pose = wall.poseAt(time);
  std::array<Vector3, 8> corners;
  for (int corner = 0; corner < 8; ++corner) {
    corners[corner] = pose * bounds.corner(static_cast<Box::CornerType>(corner));
  }
  return corners;
}

}  // namespace pm::dem
