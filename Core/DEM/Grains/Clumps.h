#pragma once

#include "Core/DEM/Grains/Clump.h"
#include "Core/DEM/Lattice/Lattices.h"

namespace pm::dem {

/// How many members of a clump can touch a plane at once, across one of its own axes or the
/// model's; 0 for another body. All ranks call it together.
int membersOnFlatSide(const Scene& scene, const Part& part);

/// The motion of all clumps.
class Clumps {
 public:
  /// It refers to both.
  Clumps(const Scene& scene, const Vector3& gravity);

  /// Sets a copy going from its rest positions, which are the body's turned by `turn`.
  void start(int firstId, const Vector3& centre, const Matrix3& turn, const Vector3& velocity,
             const Vector3& spin);
  void displace(int id, const Eigen::Isometry3d& motion);
  void stop(int id) { clumps_[indexOf(id)].size = 0; }

  /// Takes over one that another rank had.
  void put(int firstId, const Clump& clump);
  void clear();
  const Clump& of(int id) const { return clumps_[indexOf(id)]; }

  /// Sums the members' loads.
  void gatherLoads(const ContactSystem& contactSystem, int threads);
  /// Of the clump that then asks for the shortest step.
  CriticalRate criticalRate() const;
  void advance(const Stride& stride);
  void scaleVelocities(double factor) {
    for (Clump& clump : clumps_) {
      clump.scaleVelocities(factor);
    }
  }

  template <class Visit>
  void forEach(const Visit& visit) {
    for (Clump& clump : clumps_) {
      if (clump.size > 0) {
        visit(clump);
      }
    }
  }
  /// From its clump's centre; zero for a sphere that is no member.
  Vector3 armTo(const Sphere& sphere) const {
    return sphere.role == Role::Member ? Vector3(sphere.position - of(sphere.id).centre)
                                       : Vector3::Zero();
  }

  /// Puts a member where its clump is.
  void carry(Sphere& member) const;

  /// A member half a step later. The first has what the members' masses lack of the true inertia.
  ParticleState stateOf(int id, double lastStep, Vector3& spin) const;

 private:
  friend class DeviceSpheres;

  int indexOf(int id) const;
  int landingContactsOf(const Clump& clump) const {
    return landingContacts_[scene_.network.particles.bodies[clump.firstId]];
  }
  Vector3 armOf(int id, const Clump& clump) const {
    return clump.armTo(scene_.network.particles.restPositions[id]);
  }
  template <class Visit>
  void forEachClump(int threads, const Visit& visit);

  const Scene& scene_;
  const Vector3& gravity_;
  std::vector<int> firstIndices_;     ///< By body, and last their count.
  std::vector<int> landingContacts_;  ///< By body.
  std::vector<int> migrantIndices_;   ///< For each id after the seeded ones.
  std::vector<Clump> clumps_;
};

}  // namespace pm::dem
