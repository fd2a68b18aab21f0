#include "Core/MPM/Inflow/Outlets.h"

#include "Core/Platform/Threads.h"
#include "Core/Seeding/FacetCuts.h"

namespace pm::mpm {

Outlets::Outlets(const MovingWalls& walls, const Space& space) : space_(space) {
  for (const MovingWall& wall : walls) {
    if (wall.given().outlet) {
      meshes_.emplace_back(wall, space.layout.dimension);
    }
  }
}

double Outlets::topSpeed() const {
  double speed = 0;
  for (const WallMesh& mesh : meshes_) {
    if (mesh.wall.moves()) {
      for (const Vector3& corner : mesh.corners()) {
        speed = std::max(speed, mesh.motion.velocityAt(corner).norm() / space_.cellSize);
      }
    }
  }
  return speed;
}

// In the wall's own frame. Beside its rim an outlet reaches only a particle's radius.
bool Outlets::touches(const Vector3& place, const WallMesh& mesh,
                      const std::vector<int>& facets) const {
  const double reach = range * space_.cellSize;
  return std::any_of(facets.begin(), facets.end(), [&](int number) {
    const Facet& facet = mesh.wall.facets[number];
    const double height = mesh.normals[number].dot(place - facet[0]);
    return std::abs(height) < reach &&
           (nearestOn(facet, place) - place).squaredNorm() < height * height + reach * reach / 4;
  });
}

std::vector<std::vector<int>> Outlets::touchingSlots(const ParticleStore& store,
                                                     int threads) const {
  constexpr std::size_t fewFacets = 32;
  const double reach = 1.2 * range * space_.cellSize;
  std::vector<std::vector<int>> slots(store.runs().size());
  parallelFor(isEmpty() ? 0 : static_cast<int>(slots.size()), threads, [&](int index) {
    const Run& run = store.runs()[index];
    const Eigen::Affine3d toModel = Eigen::Translation3d(space_.origin) *
                                    Eigen::Scaling(space_.cellSize) *
                                    Eigen::Translation3d(space_.cornerOf(run.tile.key));
    const Box tile(Vector3::Zero(),
                   Vector3(1, 1, space_.layout.dimension - 2) * space_.layout.tileEdge());
    std::vector<int>& found = slots[index];
    for (const WallMesh& mesh : meshes_) {
      const Eigen::Affine3d toWall = mesh.motion.pose().inverse() * toModel;
      const std::vector<int> near = mesh.tree.overlapping(widened(tile.transformed(toWall), reach));
      for (int slot = run.first; !near.empty() && slot < run.first + run.count; ++slot) {
        const Vector3 place = toWall * store.positionInTile(slot);
        if (near.size() <= fewFacets ? touches(place, mesh, near)
                                     : touches(place, mesh, mesh.tree.within(place, reach))) {
          found.push_back(slot);
        }
      }
    }
    std::sort(found.begin(), found.end());
    found.erase(std::unique(found.begin(), found.end()), found.end());
  });
  return slots;
}

}  // namespace pm::mpm
