#pragma once

#include "Core/Seeding/Seed.h"

namespace pm::statics {

/// The part of a surface around one node, and the wall or body that faces it. It is a spring on the
/// weighted sum r of the displacements of `shares`, in which the other body's count negative.
struct ContactPoint {
  int node;
  /// A wall; or the count of walls plus a body. In a corner a node faces several sides of it, and
  /// each further one adds the count of walls and bodies.
  int other;
  std::vector<Share> shares;
  std::vector<Share> shownOn;  ///< The part of its pressure that each node shows.
  Vector3 normal;              ///< Of the other side, towards the node.
  double offset;               ///< The gap is this plus normal·r.
  Vector3 unslipped;           ///< What r is if nothing has slid since the last commit.
  double area;
  double size;       ///< Of its faces.
  double stiffness;  ///< Pressure over penetration.
  double friction;
  bool isSticky;
};

/// Where the nodes and walls are, and where they were at the last commit.
struct ContactSearch {
  const Points& displacements;
  const Points& committed;
  const std::vector<Eigen::Isometry3d>& poses;
  const std::vector<Eigen::Isometry3d>& committedPoses;
  double reach;  ///< How far to look ahead, if that is more than the size of a face.
  int threads;
};

}  // namespace pm::statics
