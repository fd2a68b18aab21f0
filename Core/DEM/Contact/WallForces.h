#pragma once

#include "Core/Bodies/MovingWall.h"
#include "Core/DEM/Contact/WallContact.h"
#include "Core/DEM/Liquid/Liquid.h"

namespace pm::dem {

/// The forces at the places where spheres touch walls.
class WallForces {
 public:
  WallForces(const Model& model, const MovingWalls& walls, const ContactKernels& kernels);

  void followWalls();

  /// By wall.
  const std::vector<WallContact>& sides() const { return sides_; }

  const std::vector<WallHold>& holds() const { return holds_; }

  /// Brings the touch's memory up to date.
  ShownContact contactAt(WallTouch& touch, double step, const Spheres& spheres,
                         const Liquid& liquid) const;

  /// Adds the forces of some touches to their spheres' loads, to the walls', and to `shares`.
  void addLoads(std::vector<WallTouch>& touches, double step, Spheres& spheres,
                const Liquid& liquid, std::vector<WallLoad>& wallLoads,
                std::vector<FacetShare>& shares) const;

 private:
  Surface pairOf(const WallTouch& touch, const Spheres& spheres) const;
  void addSingly(WallTouch& touch, double step, Spheres& spheres, const Liquid& liquid,
                 WallLoad& wallLoad, FacetShare& share) const;

  const MovingWalls& walls_;
  const ContactKernels& kernels_;
  std::vector<WallContact> sides_;
  std::vector<WallHold> holds_;
};

}  // namespace pm::dem
