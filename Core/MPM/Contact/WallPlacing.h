#pragma once

#include <vector>

#include "Core/MPM/Kernels.h"
#include "Core/Math/BoxNode.h"

// Which wall facets lie near a block of the grid, and where: one rule for the CPU and a device.
namespace pm::mpm {

/// Where a facet starts. In 2D it has two corners.
struct GivenFacet {
  Vec<double, 3> corners[3];
  Vec<double, 3> normal;      ///< Zero if it has no area.
  Vec<double, 3> inwards[3];  ///< From each edge, along the facet.
  int wall;

  PM_PORTABLE double lowAlong(int a) const {
    return min(min(corners[0][a], corners[1][a]), corners[2][a]);
  }
  PM_PORTABLE double highAlong(int a) const {
    return max(max(corners[0][a], corners[1][a]), corners[2][a]);
  }
};

/// The facets of all walls, and a tree for each wall.
struct WallShapes {
  std::vector<GivenFacet> facets;
  std::vector<BoxNode> nodes;
  std::vector<int> firstNodes = {0};
};

/// A wall at one time.
struct WallPose {
  Vec<double, 3> turn[3];  ///< By row.
  Vec<double, 3> shift;
  Vec<double, 3> velocity;  ///< In cells, at the grid's origin.
  Vec<double, 3> spin;
  float friction;
  float restitution;
  bool sticky;
  bool moves;
};

/// A block is named by its first node, `corner`, in cells.
struct WallPlacing {
  /// The facets found for a block hold while walls move by up to this many cells.
  static constexpr double mostTravel = 1;

  Layout layout;
  double cellSize;
  Vec<double, 3> origin;
  int wallCount;
  const GivenFacet* facets;
  const BoxNode* nodes;
  const int* firstNodes;
  const WallPose* poses;

  /// Calls visit(facet's number) for all that placeIfNear may accept, in no special order.
  template <class Visit>
  PM_PORTABLE void forEachCandidate(const Vec<double, 3>& corner, const Visit& visit) const {
    for (int wall = 0; wall < wallCount; ++wall) {
      const WallPose& pose = poses[wall];
      const auto middle = makeVec<double, 3>([&](int a) {
        return sumOver<3>([&](int b) {
          return pose.turn[b][a] *
                 (origin[b] + (corner[b] + centreAlong(b)) * cellSize - pose.shift[b]);
        });
      });
      const auto half = makeVec<double, 3>([&](int a) {
        return halfWidth(pose) * cellSize * sumOver<3>([&](int b) { return abs(pose.turn[b][a]); });
      });
      forEachOverlapping(nodes + firstNodes[wall], nodes + firstNodes[wall + 1], middle, half,
                         visit);
    }
  }

  /// Returns whether the facet comes near the block.
  PM_PORTABLE bool placeIfNear(const GivenFacet& posed, const Vec<double, 3>& corner,
                               WallFacet& facet) const {
    const double half = halfWidth(poses[posed.wall]);
    for (int a = 0; a < layout.dimension; ++a) {
      const double middle = corner[a] + centreAlong(a);
      if (posed.lowAlong(a) > middle + half || posed.highAlong(a) < middle - half) {
        return false;
      }
    }
    facet = {};
    place(posed, corner, facet);
    facet.lastPlane = facet.plane;
    const auto risesOver = [&](const Plane& plane, double sign) {
      const double height = sumOver<3>([&](int a) { return plane.normal[a] * centreAlong(a); });
      const double slope = sumOver<3>([&](int a) { return abs(double{plane.normal[a]}); });
      return sign * (height + plane.offset) + half * slope > 0;
    };
    // A facet without area has no normal, and fails the first test.
    bool isNear = risesOver(facet.plane, 1) && risesOver(facet.plane, -1);
    for (int edge = 0; edge < layout.dimension; ++edge) {
      isNear = isNear && risesOver(facet.edges[edge], 1);
    }
    return isNear;
  }

  /// Takes a facet that has been placed to its wall's present pose.
  PM_PORTABLE void move(const GivenFacet& posed, const Vec<double, 3>& corner,
                        WallFacet& facet) const {
    if (poses[posed.wall].moves) {
      facet.lastPlane = facet.plane;
      place(posed, corner, facet);
    }
  }

  /// Where it is now, in cells.
  PM_PORTABLE GivenFacet posed(int number) const {
    GivenFacet facet = facets[number];
    const WallPose& pose = poses[facet.wall];
    const auto turned = [&](const Vec<double, 3>& way) {
      return makeVec<double, 3>([&](int a) { return dot(pose.turn[a], way); });
    };
    facet.normal = turned(facet.normal);
    for (int i = 0; i < 3; ++i) {
      const Vec<double, 3> place = turned(facet.corners[i]);
      facet.corners[i] = makeVec<double, 3>(
          [&](int a) { return (place[a] + pose.shift[a] - origin[a]) / cellSize; });
      facet.inwards[i] = turned(facet.inwards[i]);
    }
    return facet;
  }

 private:
  // The box around a block goes from the material that reaches its first node, this far before it,
  // to the stencils in its tile.
  static constexpr double lead = 1.5;

  PM_PORTABLE double centreAlong(int axis) const {
    return axis < layout.dimension ? (layout.tileEdge() - lead) / 2 : 0;
  }
  PM_PORTABLE double halfWidth(const WallPose& pose) const {
    return (layout.tileEdge() + lead) / 2 + (pose.moves ? 2 * mostTravel : 0);
  }

  PM_PORTABLE static Plane planeThrough(const Vec<double, 3>& point, const Vec<double, 3>& normal) {
    return {{static_cast<float>(normal[0]), static_cast<float>(normal[1]),
             static_cast<float>(normal[2])},
            static_cast<float>(-dot(normal, point))};
  }

  PM_PORTABLE void place(const GivenFacet& posed, const Vec<double, 3>& corner,
                         WallFacet& facet) const {
    const WallPose& pose = poses[posed.wall];
    const Vec<double, 3>& normal = posed.normal;
    facet.plane = planeThrough(minus(posed.corners[0], corner), normal);
    for (int edge = 0; edge < layout.dimension; ++edge) {
      facet.edges[edge] = planeThrough(minus(posed.corners[edge], corner), posed.inwards[edge]);
    }
    // The uneven weights keep the two faces of a plate at 45° from choosing different axes.
    const double facing[3] = {abs(normal[0]), 1.06 * abs(normal[1]), 1.13 * abs(normal[2])};
    const Vec<double, 3> swing = cross(pose.spin, corner);
    facet.axis = 0;
    for (int a = 0; a < 3; ++a) {
      facet.axis = facing[a] > facing[facet.axis] ? a : facet.axis;
      facet.velocity[a] = static_cast<float>(pose.velocity[a] + swing[a]);
      facet.spin[a] = static_cast<float>(pose.spin[a]);
    }
    facet.friction = pose.friction;
    facet.restitution = pose.restitution;
    facet.sticky = pose.sticky;
  }
};

}  // namespace pm::mpm
