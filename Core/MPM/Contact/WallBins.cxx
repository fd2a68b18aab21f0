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

WallBins::WallBins(const MovingWalls& walls, const std::vector<std::vector<Facet>>& facets,
                   const Space& space)
    : walls_(walls), space_(space) {
  const int dimension = space.layout.dimension;
  for (int index = 0; index < static_cast<int>(walls.size()); ++index) {
    const Wall& wall = walls[index].given();
    BoxTree(facets[index]).appendTo(shapes_.nodes, static_cast<int>(shapes_.facets.size()));
    shapes_.firstNodes.push_back(static_cast<int>(shapes_.nodes.size()));
    double turning = 0;
    for (const Facet& facet : facets[index]) {
      GivenFacet& given = shapes_.facets.emplace_back();
      given.wall = index;
      const Vector3 normal = areaVector(facet, dimension).normalized();
      Vector3::Map(given.normal.at) = normal;
      for (int i = 0; i < 3; ++i) {
        const Vector3 along = (facet[(i + 1) % dimension] - facet[i]).normalized();
        Vector3::Map(given.corners[i].at) = facet[i];
        Vector3::Map(given.inwards[i].at) = dimension == 2 ? along : normal.cross(along);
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

void WallBins::Bin::setBounds(std::size_t index, const GivenFacet& posed) {
  if (facets.size() <= FacetBounds::count) {
    return;
  }
  auto& ends = bounds[index / FacetBounds::count].ends;
  for (int a = 0; a < 3; ++a) {
    ends[0][a][index % FacetBounds::count] = static_cast<float>(posed.lowAlong(a) - corner[a]);
    ends[1][a][index % FacetBounds::count] = static_cast<float>(posed.highAlong(a) - corner[a]);
  }
}

void WallBins::fill(const std::vector<Site>& blocks, int threads) {
  // Bins keep their memory, of which a fine wall takes much.
  bins_.resize(blocks.size());
  if (walls_.empty()) {
    return;
  }
  const std::vector<WallPose> now = poses();
  const WallPlacing walls = placing(now);
  if (posed_.empty() || topSpeed_ > 0) {
    posed_.resize(shapes_.facets.size());
    parallelForEach(static_cast<int>(posed_.size()), threads,
                    [&](int number) { posed_[number] = walls.posed(number); });
  }
  parallelFor(static_cast<int>(blocks.size()), threads, [&](int block) {
    Bin& bin = bins_[block];
    bin.numbers.clear();
    bin.facets.clear();
    Vector3::Map(bin.corner.at) = space_.cornerOf(blocks[block].key);
    std::vector<int> candidates;
    walls.forEachCandidate(bin.corner, [&](int number) { candidates.push_back(number); });
    std::sort(candidates.begin(), candidates.end());
    for (const int number : candidates) {
      if (WallFacet facet; walls.placeIfNear(posed_[number], bin.corner, facet)) {
        bin.numbers.push_back(number);
        bin.facets.push_back(facet);
      }
    }
    bin.bounds.resize((bin.facets.size() + FacetBounds::count - 1) / FacetBounds::count);
    for (std::size_t i = 0; i < bin.facets.size(); ++i) {
      bin.setBounds(i, posed_[bin.numbers[i]]);
    }
  });
  binned_.clear();
  std::vector<bool> isBinned(topSpeed_ > 0 ? shapes_.facets.size() : 0);
  for (std::size_t block = 0; block < bins_.size() && topSpeed_ > 0; ++block) {
    for (const int number : bins_[block].numbers) {
      if (!isBinned[number]) {
        isBinned[number] = true;
        binned_.push_back(number);
      }
    }
  }
}

void WallBins::followWalls(int threads) {
  if (topSpeed_ == 0) {
    return;
  }
  const std::vector<WallPose> now = poses();
  const WallPlacing walls = placing(now);
  parallelForEach(static_cast<int>(binned_.size()), threads,
                  [&](int i) { posed_[binned_[i]] = walls.posed(binned_[i]); });
  parallelFor(static_cast<int>(bins_.size()), threads, [&](int block) {
    Bin& bin = bins_[block];
    for (std::size_t i = 0; i < bin.facets.size(); ++i) {
      walls.move(posed_[bin.numbers[i]], bin.corner, bin.facets[i]);
      bin.setBounds(i, posed_[bin.numbers[i]]);
    }
  });
}

bool WallBins::parts(int block, const Vector3& first, const Vector3& second) const {
  const Bin& bin = bins_[block];
  const auto isBetween = [&](const WallFacet& facet) {
    const double from = heightOver(facet.plane, first);
    const double to = heightOver(facet.plane, second);
    return from * to < 0 && projectsOnto(facet, first + from / (from - to) * (second - first),
                                         space_.layout.dimension);
  };
  if (bin.bounds.size() <= 1) {
    return std::any_of(bin.facets.begin(), bin.facets.end(), isBetween);
  }
  using Row = Eigen::Array<float, FacetBounds::count, 1>;
  const Eigen::Array3f low = first.cwiseMin(second).cast<float>();
  const Eigen::Array3f high = first.cwiseMax(second).cast<float>();
  for (std::size_t start = 0; start < bin.facets.size(); start += FacetBounds::count) {
    const auto& ends = bin.bounds[start / FacetBounds::count].ends;
    Row gaps = Row::Zero();
    for (int a = 0; a < 3; ++a) {
      gaps = gaps.max(Row::Map(ends[0][a]) - high[a]).max(low[a] - Row::Map(ends[1][a]));
    }
    const std::size_t end = gaps.minCoeff() < 2 * facetOverlap ? bin.facets.size() - start : 0;
    for (int i = 0; i < FacetBounds::count && static_cast<std::size_t>(i) < end; ++i) {
      if (gaps[i] < 2 * facetOverlap && isBetween(bin.facets[start + i])) {
        return true;
      }
    }
  }
  return false;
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
