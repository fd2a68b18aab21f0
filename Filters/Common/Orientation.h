#pragma once

#include "Core/Math/Geometry.h"

namespace pm {

/// Core solves 2D models in the plane z = 0. This turns the user's plane into that one by a cyclic
/// change of axes, which is exact and keeps the sense of rotation.
struct Orientation {
  int dimension = 3;
  int normalAxis = 2;
  double offset = 0;  ///< Of the user's plane along its normal.

  int worldAxis(int modelAxis) const { return (modelAxis + normalAxis + 1) % 3; }

  Vector3 vectorToModel(const Vector3& world) const {
    return {world[worldAxis(0)], world[worldAxis(1)], world[worldAxis(2)]};
  }

  Vector3 pointToModel(const Vector3& world) const {
    return {world[worldAxis(0)], world[worldAxis(1)], dimension == 2 ? 0 : world[worldAxis(2)]};
  }

  Vector3 vectorToWorld(const Vector3& model) const {
    Vector3 world;
    for (int axis = 0; axis < 3; ++axis) {
      world[worldAxis(axis)] = model[axis];
    }
    return world;
  }

  Vector3 pointToWorld(const Vector3& model) const {
    return vectorToWorld(model) + offset * Vector3::Unit(normalAxis);
  }
};

}  // namespace pm
