#pragma once

#include "Core/Bodies/MovingWall.h"
#include "Core/DEM/Contact/WallContact.h"
#include "Core/DEM/Liquid/Liquid.h"

namespace pm::dem {

/// The forces at the places where spheres touch walls.
class WallForces {
 public:
  WallForces(const MovingWalls& walls, const ContactKernels& kernels);

  void followWalls();

  /// By wall.
  const std::vector<WallContact>& sides() const { return sides_; }

  /// Brings the touch's memory up to date.
  ShownContact contactAt(WallTouch& touch, double step, const Spheres& spheres,
                         const Liquid& liquid) const;

  /// Adds the forces of some touches to their spheres' loads, and to the walls'.
  void addLoads(std::vector<WallTouch>& touches, double step, Spheres& spheres,
                const Liquid& liquid, std::vector<WallLoad>& wallLoads) const;

 private:
  WallJoint unitJointOf(const Surface& own, int wall) const;

  const MovingWalls& walls_;
  const ContactKernels& kernels_;
  std::vector<WallContact> sides_;
};

}  // namespace pm::dem
