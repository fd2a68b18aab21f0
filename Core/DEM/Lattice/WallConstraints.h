#pragma once

#include "Core/DEM/Contact/ContactSystem.h"
#include "Core/DEM/Lattice/SiteForces.h"
#include "Core/Seeding/Seed.h"
#include "Core/Stepping/Subsystem.h"

namespace pm::dem {

class Lattices;
struct Scene;
struct Work;

/// Stops the surface of lattices at walls by impulses, with Coulomb friction (Moreau and Jean's
/// method, on positions). A contact spring would add the compliance of a layer or two of cells.
///
/// A touch remembers its force as `shear`, and as `rolling` the slip that it has yet to take back.
class WallConstraints {
 public:
  /// It refers to its arguments.
  WallConstraints(Lattices& lattices, const Scene& scene);

  /// Before the sites move.
  void prepare(ContactSystem& contacts, const Stride& stride);
  /// After they have moved under all other forces, which acted for the time `kick`.
  void enforce(const Stride& stride, double kick, Work& work);

  /// Those of the last step.
  void addForces(const ContactSystem& contacts, SiteForces& forces) const;

 private:
  // The material point of a site's sphere that is nearest to a wall.
  struct ContactPoint {
    int site;
    std::array<Share, 20> shares;
    int shareCount;
    double depth;         // From the sphere's centre.
    double standOut = 0;  // Of the site from the point, without strain.

    const Share* begin() const { return shares.data(); }
    const Share* end() const { return shares.data() + shareCount; }
  };

  struct Constraint {
    ContactPoint point;
    WallTouch* touch;
    double friction;
    bool sticks;
    double gap;
    double rebound;  // The gap that it is to have after the step, if it would close.
    Vector3 wallTravel;
    Vector3 lastVelocity;
    double compliance = 0;
    Vector3 impulse = Vector3::Zero();  // Times the step.
  };

  ContactPoint contactPointOf(int site, double radius, const Vector3& normal) const;
  Constraint constraintAt(WallTouch& touch, const ContactSystem& contacts,
                          const Stride& stride) const;
  Vector3 velocityOf(const ContactPoint& point) const;
  Vector3 impulseFor(const Constraint& constraint, double step) const;
  // Calls apply(site, share of a point's value) here and on the ranks that have the point's site.
  template <class Apply>
  void spread(const std::vector<std::pair<const ContactPoint*, Vector3>>& values, bool bySize,
              const Apply& apply) const;

  Lattices& lattices_;
  const Scene& scene_;
  std::vector<Constraint> constraints_;
  SiteForces crowding_;
};

}  // namespace pm::dem
