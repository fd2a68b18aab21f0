#pragma once

#include "Core/DEM/Lattice/Lattices.h"

namespace pm::dem {

/// A rigid body whose members are consecutive particles.
struct Clump {
  int firstId = 0;
  int size = 0;  ///< 0 while it is not in the run.
  double mass = 0;
  Vector3 restCentre;
  Matrix3 inverseInertia;  ///< As it lay at rest.

  Vector3 centre;
  Vector3 velocity;
  Eigen::Quaterniond turn;
  Vector3 angularMomentum;
  Vector3 spin;

  Vector3 force;
  Vector3 torque;
  int contacts = 0;
  CriticalRate criticalRate;

  Vector3 spinAt(const Eigen::Quaterniond& pose, const Vector3& momentum) const {
    return pose * (inverseInertia * (pose.conjugate() * momentum));
  }
};

/// The motion of all clumps.
class Clumps {
 public:
  Clumps(const Scene& scene, Vector3 gravity);

  /// Sets a copy going from its rest positions, which are the body's turned by `turn`.
  void start(int firstId, const Vector3& centre, const Matrix3& turn, const Vector3& velocity,
             const Vector3& spin);
  void displace(int id, const Eigen::Isometry3d& motion);
  void stop(int id) { clumps_[indexOf(id)].size = 0; }

  /// Takes over one that another rank had.
  void put(int firstId, const Clump& clump);
  void clear();
  const Clump& of(int id) const { return clumps_[indexOf(id)]; }

  /// Sums the members' loads, and returns the clump that asks for the shortest step.
  CriticalRate gatherLoads(const ContactSystem& contactSystem, int threads);
  void advance(const Stride& stride);

  /// Puts a member where its clump is.
  void carry(Sphere& member) const;

  /// A member half a step later. The first has what the members' masses lack of the true inertia.
  ParticleState stateOf(int id, double lastStep, Vector3& spin) const;

  void transferState(Archive& archive) {
    archive(clumps_);
    archive.require(static_cast<int>(clumps_.size()) >= firstIndices_.back());
  }
  void transferMigrants(Archive& archive) { archive(migrantIndices_); }

 private:
  int indexOf(int id) const;
  Vector3 armOf(int id, const Clump& clump) const {
    return clump.turn * (scene_.network.particles.restPositions[id] - clump.restCentre);
  }
  template <class Visit>
  void forEachClump(int threads, const Visit& visit);

  const Scene& scene_;
  Vector3 gravity_;
  std::vector<int> firstIndices_;    ///< By body, and last their count.
  std::vector<int> migrantIndices_;  ///< For each id after the seeded ones.
  std::vector<Clump> clumps_;
};

}  // namespace pm::dem
