#pragma once

#include "Core/DEM/Contact/ContactSystem.h"
#include "Core/DEM/Lattice/SiteForces.h"
#include "Core/DEM/Lattice/WallConstraint.h"
#include "Core/Stepping/Subsystem.h"

namespace pm::dem {

class Lattices;
struct Scene;
struct Work;

std::vector<StoppingWall> stoppingWalls(const ContactSystem& contacts, double step);

inline ConstraintStep constraintStepOf(const Stride& stride, double kick) {
  return {stride.size, kick, stride.kick(), stride.number == 0};
}

/// Stops the surface of lattices at walls by impulses, with Coulomb friction (Moreau and Jean's
/// method, on positions). A contact spring would add the compliance of a layer or two of cells.
///
/// A touch remembers its force as `shear`, and as `rolling` the slip that it has yet to take back.
class WallConstraints {
 public:
  /// It refers to its arguments.
  WallConstraints(Lattices& lattices, const Scene& scene);

  /// Before the sites move, under other forces that act for the time `kick`.
  void prepare(ContactSystem& contacts, const Stride& stride, double kick);
  /// After they have moved under all other forces.
  void enforce(const Stride& stride, Work& work);

  /// Those of the last step.
  void addForces(const ContactSystem& contacts, SiteForces& forces) const;

 private:
  // Calls apply(site, share of a point's value) here and on the ranks that have the point's site.
  template <class Apply>
  void spread(const std::vector<std::pair<const ContactPoint*, Vector3>>& values, bool bySize,
              const Apply& apply) const;

  Lattices& lattices_;
  const Scene& scene_;
  std::vector<WallConstraint> constraints_;
  ConstraintStep step_{};
  SiteForces crowding_;
};

}  // namespace pm::dem
