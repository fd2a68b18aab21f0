#include "Core/MPM/Contact/WallBins.h"

#include <algorithm>

#include "Core/Math/BoxTree.h"
#include "Core/Platform/Threads.h"

namespace pm::mpm {

bool projectsOnto(const WallFacet& facet, const Vector3& point, int dimension) {
  return std::all_of(facet.edges, facet.edges + dimension,
                     [&](const Plane& edge) { return heightOver(edge, point) > -facetOverlap; });
}

Vector3 footOn(const WallFacet& facet, const Vector3& point, int dimension) {
  const Vector3 foot = point - heightOver(facet.plane, point) * normalOf(facet.plane);
  if (projectsOnto(facet, point, dimension)) {
    return foot;
  }
  Vector3 nearest = Vector3::Constant(HUGE_VAL);
  for (int edge = 0; edge < dimension; ++edge) {
    const Vector3 inward = normalOf(facet.edges[edge]);
    Vector3 own = foot - heightOver(facet.edges[edge], foot) * inward;
    // The other two edges of a triangle end this one.
    const Vector3 along = inward.cross(normalOf(facet.plane));
    for (int i = 1; i < 3 && dimension == 3; ++i) {
      const Plane& end = facet.edges[(edge + i) % 3];
      if (const double rise = normalOf(end).dot(along); rise != 0) {
        own -= std::min(heightOver(end, own), 0.0) / rise * along;
      }
    }
    nearest = (own - point).norm() < (nearest - point).norm() ? own : nearest;
  }
  return nearest;
}

WallBins::WallBins(const MovingWalls& walls, const Space& space) : walls_(walls), space_(space) {
  for (const MovingWall& moving : walls) {
    const Wall& wall = moving.given();
    BoxTree(wall.facets).appendTo(shapes_.nodes, static_cast<int>(shapes_.facets.size()));
    shapes_.firstNodes.push_back(static_cast<int>(shapes_.nodes.size()));
    double turning = 0;
    for (const Facet& facet : wall.facets) {
      GivenFacet& given = shapes_.facets.emplace_back();
      given.wall = static_cast<int>(&moving - walls.data());
      for (int i = 0; i < 3; ++i) {
        Vector3::Map(given.corners[i].at) = facet[i];
        turning = std::max(turning, wall.angularVelocity.cross(facet[i] - wall.pivot).norm());
      }
    }
    topSpeed_ = std::max(topSpeed_, (wall.schedule.peak() * (wall.velocity.norm() + turning) +
                                     wall.path.topSpeed()) /
                                        space.cellSize);
  }
}

std::vector<WallPose> WallBins::poses() const {
  std::vector<WallPose> poses;
  for (const MovingWall& moving : walls_) {
    const Wall& wall = moving.given();
    const Eigen::Isometry3d& placement = moving.pose();
    WallPose& pose = poses.emplace_back();
    for (int row = 0; row < 3; ++row) {
      Vector3::Map(pose.turn[row].at) = placement.linear().row(row);
    }
    Vector3::Map(pose.shift.at) = placement.translation();
    Vector3::Map(pose.velocity.at) = moving.velocityAt(space_.origin) / space_.cellSize;
    Vector3::Map(pose.spin.at) = moving.spin();
    pose.friction = static_cast<float>(wall.friction);
    pose.restitution = static_cast<float>(wall.restitution);
    pose.sticky = wall.sticky;
    pose.moves = wall.moves();
  }
  return poses;
}

WallPlacing WallBins::placing(const std::vector<WallPose>& poses) const {
  return {space_.layout,
          space_.cellSize,
          {space_.origin.x(), space_.origin.y(), space_.origin.z()},
          static_cast<int>(walls_.size()),
          shapes_.facets.data(),
          shapes_.nodes.data(),
          shapes_.firstNodes.data(),
          poses.data()};
}

void WallBins::fill(const std::vector<Site>& blocks, int threads) {
  bins_.assign(blocks.size(), {});
  if (walls_.empty()) {
    return;
  }
  const std::vector<WallPose> now = poses();
  const WallPlacing walls = placing(now);
  parallelFor(static_cast<int>(blocks.size()), threads, [&](int block) {
    Bin& bin = bins_[block];
    Vector3::Map(bin.corner.at) = space_.cornerOf(blocks[block].key);
    std::vector<int> candidates;
    walls.forEachCandidate(bin.corner, [&](int number) { candidates.push_back(number); });
    std::sort(candidates.begin(), candidates.end());
    for (const int number : candidates) {
      if (WallFacet facet; walls.placeIfNear(number, bin.corner, facet)) {
        bin.numbers.push_back(number);
        bin.facets.push_back(facet);
      }
    }
  });
}

void WallBins::followWalls(int threads) {
  if (topSpeed_ == 0) {
    return;
  }
  const std::vector<WallPose> now = poses();
  const WallPlacing walls = placing(now);
  parallelFor(static_cast<int>(bins_.size()), threads, [&](int block) {
    Bin& bin = bins_[block];
    for (std::size_t i = 0; i < bin.facets.size(); ++i) {
      walls.move(bin.numbers[i], bin.corner, bin.facets[i]);
    }
  });
}

bool WallBins::parts(int block, const Vector3& first, const Vector3& second) const {
  const std::vector<WallFacet>& facets = bins_[block].facets;
  return std::any_of(facets.begin(), facets.end(), [&](const WallFacet& facet) {
    const double from = heightOver(facet.plane, first);
    const double to = heightOver(facet.plane, second);
    return from * to < 0 && projectsOnto(facet, first + from / (from - to) * (second - first),
                                         space_.layout.dimension);
  });
}

void WallBins::collectImpulses(std::vector<Vector3>& impulses) {
  for (Bin& bin : bins_) {
    for (std::size_t i = 0; i < bin.facets.size(); ++i) {
      auto impulse = Vector3::Map(bin.facets[i].impulse);
      impulses[shapes_.facets[bin.numbers[i]].wall] += space_.momentumUnit() * impulse;
      impulse.setZero();
    }
  }
}

}  // namespace pm::mpm
