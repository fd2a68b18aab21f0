#pragma once

#include "Core/DEM/Grains/Clumps.h"
#include "Core/DEM/Grains/LooseBody.h"
#include "Core/DEM/Insertion/SphereRegion.h"
#include "Core/DEM/Migration.h"
#include "Core/Seeding/Inserter.h"
#include "Core/Stepping/KernelSet.h"

namespace pm::dem {

/// This rank's particles, whichever way they move, and their coming and going.
class ParticleSet {
 public:
  /// Starts the bodies that are not inserted, or all that the model's Start holds.
  ParticleSet(const Model& model, const MovingWalls& walls, Scene& scene, const KernelSet& kernels,
              double drag, int threads);

  /// What has come and gone on this rank.
  struct Throughput {
    int removed = 0;  ///< Grains, drops, clumps and fragments.
    double removedMass = 0;
    double energy = 0;  ///< That which came in, less that which left.

    template <class Visit>
    void forColumns(Visit& visit) {
      visit("Removed", removed);
      visit("RemovedMass", removedMass);
      visit("Energy", energy);
    }
  };

  /// A grain or drop that has fallen past all walls, as it was at `time`.
  struct FreeFall {
    Sphere sphere;
    double time;

    template <class Visit>
    void forColumns(Visit& visit) {
      visit("", sphere);
      visit("Time", time);
    }
  };

  const Vector3& gravity() const { return model_.gravity; }
  bool isPresent(int id) const { return presence_[id] != 0; }
  const Throughput& throughput() const { return throughput_; }
  const std::vector<Inserter>& inserters() const { return inserters_; }
  const std::vector<FreeFall>& freeFalls() const { return freeFalls_; }

  /// Inserts the copies that are due and find room. `lastStep` led to `time`.
  void insert(double time, double lastStep, const SphereFetcher& fetch);

  /// Counts energy as having come in.
  void carry(double energy) { throughput_.energy += energy; }

  /// Removes what touches an outlet.
  void drain(double lastStep);

  /// Takes what has fallen past all walls out of the contact system, where its speed would cost
  /// steps.
  void releaseFallen(double time, double lastStep, const SphereFetcher& fetch);

  /// Takes a site's or a member's sphere to where its body has gone.
  void follow(Sphere& sphere) const {
    if (sphere.role == Role::Site) {
      lattices->moveSphere(sphere);
    } else {
      clumps.carry(sphere);
    }
  }

  double inertiaOf(const Sphere& sphere) const {
    return squaredGyration(model_.dimension) * sphere.radius * sphere.radius / sphere.inverseMass;
  }

  void save(const Archive& archive);
  void restore(const Archive& archive, int threads);

  ContactSystem contactSystem;
  Clumps clumps;
  std::unique_ptr<Lattices> lattices;  ///< Null if there are none.
  Migration migration;

 private:
  void start(int body, int copy, const Placement& placement, double lastStep);
  void resume(const Start& earlier);
  void resumeClump(const Start& earlier, int firstId);
  void resumeParticle(const Start& earlier, int id);

  Sphere sphereOf(int id) const;
  void removeLoose(int id, double lastStep);
  void removeFragment(int globalId, double lastStep);
  void carryOff(double mass, const Vector3& fall, const Vector3& velocity, double inner,
                double lastStep);
  std::vector<int> fragmentAround(int globalId);
  void transferTotals(const Archive& archive);
  std::optional<Vector3> positionOf(int id) const;
  std::vector<Ball> ballsNear(const Inserter& inserter, const SphereFetcher& fetch);

  const Model& model_;
  Scene& scene_;
  const ContactKernels& contactKernels_;
  std::vector<Inserter> inserters_;
  double largestRoom_ = 0;                       // That any particle takes; 0 until it is needed.
  std::map<int, const std::vector<int>*> ties_;  ///< By each of their sites.
  std::vector<char> presence_;
  std::vector<FreeFall> freeFalls_;
  Throughput throughput_;
};

}  // namespace pm::dem
