#include "Core/MPM/Contact/CoarseWalls.h"

#include "Core/Math/BoxTree.h"
#include "Core/Math/Decimation.h"
#include "Core/Platform/Threads.h"
#include "Core/Stepping/Start.h"

namespace pm::mpm {
namespace {

// In cells: how far a vertex may end up from the surface.
constexpr double wallTolerance = 0.06;
constexpr double toleranceBesideRigid = 0.002;

// Between vertices the surface may move a little more.
constexpr double widestShift = 1.5 * wallTolerance;

// A run that was stored with all facets has particles closer to them than the tolerance.
bool isFine(const Model& model, const Wall& wall) {
  constexpr std::size_t fewFacets = 500;
  return !wall.outlet && wall.facets.size() > fewFacets &&
         model.seedingRules == SeedingRules::Current;
}

// From the nearest of the facets to a place, if one is within `range`.
std::optional<Vector3> wayFrom(const std::vector<Facet>& facets, const BoxTree& tree,
                               const Vector3& place, double range) {
  std::optional<Vector3> nearest;
  for (const int facet : tree.within(place, range)) {
    if (const Vector3 way = place - nearestOn(facets[facet], place); way.norm() <= range) {
      range = way.norm();
      nearest = way;
    }
  }
  return nearest;
}

}  // namespace

std::vector<std::vector<Facet>> facetsForGrid(const Model& model, double cellSize,
                                              bool hasRigidBodies) {
  std::vector<std::vector<Facet>> facets;
  std::vector<bool> areFine;
  for (const Wall& wall : model.walls) {
    facets.push_back(wall.outlet ? std::vector<Facet>() : wall.facets);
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
  const double gap = widestShift * cellSize;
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
        const auto way = wayFrom(wall.facets, tree, toWall * (places[i] + ways[i]), 0.99 * gap);
        if (!way) {
          return;
        }
        ways[i] += pose.linear() * (gap * way->normalized() - *way);
      }
    });
  }
}

Points waysOutOfMerging(const Model& model, const std::vector<std::vector<Facet>>& merged,
                        double cellSize, const Points& places, int threads) {
  const double gap = widestShift * cellSize;
  const Eigen::Matrix3Xd& all = model.start->frame().positions;
  std::optional<BoxTree> neighbours;
  Points ways(places.size(), Vector3::Zero());
  for (std::size_t index = 0; index < merged.size(); ++index) {
    const Wall& wall = model.walls[index];
    if (!isFine(model, wall)) {
      continue;
    }
    const BoxTree ownTree(wall.facets);
    const BoxTree mergedTree(merged[index]);
    const Eigen::Isometry3d pose = wall.poseAt(0);
    const Eigen::Isometry3d toWall = pose.inverse();
    std::vector<std::optional<Vector3>> crossings(places.size());
    parallelForEach(static_cast<int>(places.size()), threads, [&](int i) {
      const Vector3 place = toWall * (places[i] + ways[i]);
      const auto fromMerged = wayFrom(merged[index], mergedTree, place, gap);
      const auto fromOwn = fromMerged ? wayFrom(wall.facets, ownTree, place, gap) : std::nullopt;
      if (fromMerged && fromOwn && fromMerged->dot(*fromOwn) < 0) {
        crossings[i] = -pose.linear() * *fromMerged;
      }
    });
    for (std::size_t i = 0; i < places.size(); ++i) {
      if (const std::optional<Vector3>& crossing = crossings[i]) {
        if (!neighbours) {
          neighbours.emplace(Points(all.colwise().begin(), all.colwise().end()));
        }
        int beyond = 0;
        for (const int other : neighbours->within(places[i], 1.5 * cellSize)) {
          const double height = crossing->normalized().dot(all.col(other) - places[i]);
          beyond += height > gap ? 1 : height < -gap ? -1 : 0;
        }
        ways[i] +=
            beyond > 0 ? Vector3(*crossing + gap / 3 * crossing->normalized()) : Vector3::Zero();
      }
    }
  }
  return ways;
}

}  // namespace pm::mpm
