#include "Core/MPM/WallBins.h"

#include <algorithm>

#include "Core/Numerics/Parallel.h"

namespace pm::mpm {
namespace {

void assign(float (&target)[3], const Vector3& value) {
  Eigen::Vector3f::Map(target) = value.cast<float>();
}

Plane planeThrough(const Vector3& point, const Vector3& normal) {
  Plane plane{};
  assign(plane.normal, normal);
  plane.offset = static_cast<float>(-normal.dot(point));
  return plane;
}

}  // namespace

bool projectsOnto(const WallFacet& facet, const Vector3& point, int dimension) {
  return std::all_of(facet.edges, facet.edges + dimension,
                     [&](const Plane& edge) { return heightOver(edge, point) > -facetOverlap; });
}

WallBins::WallBins(const std::vector<Wall>& walls, const Space& space)
    : walls_(walls), space_(space) {
  for (const Wall& wall : walls) {
    trees_.emplace_back(wall.facets);
    double turning = 0;
    for (const Facet& facet : wall.facets) {
      for (const Vector3& corner : facet) {
        turning = std::max(turning, wall.angularVelocity.cross(corner - wall.pivot).norm());
      }
    }
    topSpeed_ = std::max(topSpeed_, (wall.schedule.peak() * (wall.velocity.norm() + turning) +
                                     wall.path.topSpeed()) /
                                        space.cellSize);
  }
}

void WallBins::setPoses(double time) {
  time_ = time;
  poses_.clear();
  for (const Wall& wall : walls_) {
    poses_.push_back(wall.poseAt(time));
  }
}

void WallBins::fill(const std::vector<Site>& blocks, double time, int threads) {
  setPoses(time);
  bins_.assign(blocks.size(), {});
  if (!walls_.empty()) {
    parallelFor(static_cast<int>(blocks.size()), threads, [&](int block) {
      bins_[block].corner = space_.cornerOf(blocks[block].key);
      fillBin(bins_[block]);
    });
  }
}

void WallBins::fillBin(Bin& bin) const {
  const int dimension = space_.layout.dimension;
  const Vector3 axes(1, 1, dimension - 2);
  // From the material that reaches the block's first node, to the stencils in the tile.
  const double low = -1.5;
  const double high = space_.layout.tileEdge();
  const Vector3 centre = (low + high) / 2 * axes;
  for (int index = 0; index < static_cast<int>(walls_.size()); ++index) {
    const double half = (high - low) / 2 + (walls_[index].moves() ? 2 * mostTravel : 0);
    const Vector3 middle = space_.origin + (bin.corner + centre) * space_.cellSize;
    const Vector3 extent = Vector3::Constant(half * space_.cellSize);
    const Box box = Box(middle - extent, middle + extent).transformed(poses_[index].inverse());
    for (const int number : trees_[index].overlapping(box)) {
      WallFacet facet{};
      place({index, number}, bin.corner, facet);
      facet.lastPlane = facet.plane;
      const auto highestIn = [&](const Plane& plane, double sign) {
        return sign * heightOver(plane, centre) + half * normalOf(plane).lpNorm<1>();
      };
      // A facet without area has no normal, and fails the first test.
      if (highestIn(facet.plane, 1) > 0 && highestIn(facet.plane, -1) > 0 &&
          std::all_of(facet.edges, facet.edges + dimension,
                      [&](const Plane& edge) { return highestIn(edge, 1) > 0; })) {
        bin.sources.push_back({index, number});
        bin.facets.push_back(facet);
      }
    }
  }
}

void WallBins::place(const Source& source, const Vector3& corner, WallFacet& facet) const {
  const Wall& wall = walls_[source.wall];
  const int dimension = space_.layout.dimension;
  Facet local = wall.facets[source.facet];
  for (Vector3& point : local) {
    point = space_.toCells(poses_[source.wall] * point) - corner;
  }
  const Vector3 normal = areaVector(local, dimension).normalized();
  facet.plane = planeThrough(local[0], normal);
  // The uneven weights keep the two faces of a plate at 45° from choosing different axes.
  normal.cwiseAbs().cwiseProduct(Vector3(1, 1.06, 1.13)).maxCoeff(&facet.axis);
  for (int edge = 0; edge < dimension; ++edge) {
    const Vector3 along = (local[(edge + 1) % dimension] - local[edge]).normalized();
    facet.edges[edge] = planeThrough(local[edge], dimension == 2 ? along : normal.cross(along));
  }
  assign(facet.velocity,
         wall.velocityAt(space_.origin + corner * space_.cellSize, time_) / space_.cellSize);
  assign(facet.spin, wall.spinAt(time_));
  facet.friction = static_cast<float>(wall.friction);
  facet.restitution = static_cast<float>(wall.restitution);
  facet.sticky = wall.sticky;
}

void WallBins::moveTo(double time, int threads) {
  if (topSpeed_ == 0) {
    return;
  }
  setPoses(time);
  parallelFor(static_cast<int>(bins_.size()), threads, [&](int block) {
    Bin& bin = bins_[block];
    for (std::size_t i = 0; i < bin.facets.size(); ++i) {
      if (walls_[bin.sources[i].wall].moves()) {
        bin.facets[i].lastPlane = bin.facets[i].plane;
        place(bin.sources[i], bin.corner, bin.facets[i]);
      }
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
      impulses[bin.sources[i].wall] += space_.momentumUnit() * impulse;
      impulse.setZero();
    }
  }
}

}  // namespace pm::mpm
