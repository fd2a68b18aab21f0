#include "Core/MPM/Contact/CoarseWalls.h"

#include "Core/Math/BoxTree.h"
#include "Core/Math/Decimation.h"
#include "Core/Platform/Threads.h"

namespace pm::mpm {
namespace {

// In cells: how far a vertex may end up from the surface.
constexpr double wallTolerance = 0.06;
constexpr double toleranceBesideRigid = 0.002;

// A run that was stored with all facets has particles closer to them than the tolerance.
bool isFine(const Model& model, const Wall& wall) {
  constexpr std::size_t fewFacets = 500;
  return wall.facets.size() > fewFacets && model.seedingRules == SeedingRules::Current;
}

}  // namespace

std::vector<std::vector<Facet>> facetsForGrid(const Model& model, double cellSize,
                                              bool hasRigidBodies) {
  std::vector<std::vector<Facet>> facets;
  std::vector<bool> areFine;
  for (const Wall& wall : model.walls) {
    facets.push_back(wall.facets);
    areFine.push_back(isFine(model, wall));
  }
  if (std::find(areFine.begin(), areFine.end(), true) != areFine.end()) {
    const double tolerance = hasRigidBodies ? toleranceBesideRigid : wallTolerance;
    decimate(facets, areFine, {model.dimension, 1.5 * cellSize, tolerance * cellSize});
  }
  return facets;
}

void clearFineWalls(const Model& model, double cellSize, const Points& places, Points& ways,
                    int threads) {
  // Between vertices the surface may move a little more.
  const double gap = 1.5 * wallTolerance * cellSize;
  for (const Wall& wall : model.walls) {
    if (!isFine(model, wall) || model.start) {
      continue;
    }
    const BoxTree tree(wall.facets);
    const Eigen::Isometry3d pose = wall.poseAt(0);
    const Eigen::Isometry3d toWall = pose.inverse();
    ways.resize(places.size(), Vector3::Zero());
    parallelForEach(static_cast<int>(places.size()), threads, [&](int i) {
      // In a corner, one side after another.
      for (int round = 0; round < model.dimension; ++round) {
        const Vector3 place = toWall * (places[i] + ways[i]);
        Vector3 nearest = Vector3::Constant(gap);
        for (const int facet : tree.within(place, gap)) {
          const Vector3 way = place - nearestOn(wall.facets[facet], place);
          nearest = way.norm() < nearest.norm() ? way : nearest;
        }
        if (nearest.norm() > 0.99 * gap) {
          return;
        }
        ways[i] += pose.linear() * (gap * nearest.normalized() - nearest);
      }
    });
  }
}

}  // namespace pm::mpm
