#include "Core/Bodies/WallMesh.h"

namespace pm {

WallMesh::WallMesh(const MovingWall& source, int dimension)
    : motion(source), wall(source.given()), tree(wall.facets) {
  for (const Facet& facet : wall.facets) {
    normals.push_back(areaVector(facet, dimension).normalized());
    bounds.extend(boundsOf(facet));
  }
}

std::array<Vector3, 8> WallMesh::corners() const {
  std::array<Vector3, 8> corners;
  for (int corner = 0; corner < 8; ++corner) {
    corners[corner] = motion.pose() * bounds.corner(static_cast<Box::CornerType>(corner));
  }
  return corners;
}

bool WallMesh::cuts(const Ball& ball) const {
  if (!motion.exists()) {
    return false;
  }
  const Vector3 centre = motion.pose().inverse() * ball.centre;
  const std::vector<int> near = tree.within(centre, ball.radius);
  return std::any_of(near.begin(), near.end(), [&](int facet) {
    return (nearestOn(wall.facets[facet], centre) - centre).norm() < ball.radius;
  });
}

}  // namespace pm
