#pragma once

#include "Core/DEM/StepRule.h"
#include "Core/DEM/Steps.h"
#include "Core/Stepping/Integrator.h"

// What each part of a DEM run does in each phase, in the order in which they take their turns.

namespace pm::dem {

/// What they share.
struct System {
  const Model& model;
  const Scene& scene;
  ParticleSet& particles;
  std::unique_ptr<Steps> steps;
  Work work = {};  ///< On this rank.
  /// Lattices without walls skip contact until their sites have travelled this far.
  double freeTravel = 0;
  bool skipsContact = false;  ///< In this step.
  /// What the sides of a periodic cell may gain of speed in the next.
  double comingSpeed = 0;

  SphereFetcher fetcher() const {
    return [this](const SphereRegion& region) { return steps->fetchWithin(region); };
  }

  bool canTouch() const {
    return !model.walls.empty() || !scene.hasOnlyLattices() || particles.contactSystem.hasPairs();
  }
};

/// Bonded bodies. Their kernels find the bonds' forces as they kick.
class LatticeMotion final : public Subsystem {
 public:
  explicit LatticeMotion(System& system) : system_(system) {}

 private:
  void begin(const Stride& /*stride*/) override { system_.skipsContact = false; }
  void kickAndDrift(const Stride& stride) override;
  void transferState(const Archive& archive) override;

  System& system_;
  bool hasNewCracks_ = false;
};

/// The rest matter only while something can touch.
class ContactSubsystem : public Subsystem {
 public:
  explicit ContactSubsystem(System& system)
      : Subsystem(&system.skipsContact),
        system_(system),
        particles_(system.particles),
        contacts_(particles_.contactSystem) {}

 protected:
  System& system_;
  ParticleSet& particles_;
  ContactSystem& contacts_;
};

class ClumpMotion final : public ContactSubsystem {
 public:
  using ContactSubsystem::ContactSubsystem;

 private:
  void kickAndDrift(const Stride& stride) override { system_.steps->advanceClumps(stride); }
  void finish(const Stride& stride) override { system_.steps->gatherClumpLoads(stride); }
};

/// Grains and drops, and the spheres that follow a lattice or a clump.
class SphereMotion final : public ContactSubsystem {
 public:
  using ContactSubsystem::ContactSubsystem;

 private:
  void kickAndDrift(const Stride& stride) override;
  void exchange(const Stride& stride) override;
  void findContacts(const Stride& stride) override { system_.steps->findContacts(stride); }
  void addForces(const Stride& stride) override;
  void scaleVelocities(double factor) override;
};

/// Copies that enter, and what leaves by an outlet.
class InflowAndOutflow final : public ContactSubsystem {
 public:
  InflowAndOutflow(System& system, Integrator& integrator)
      : ContactSubsystem(system), integrator_(integrator) {}

 private:
  void insertAndRemove(const Stride& stride) override;

  Integrator& integrator_;
};

/// The work of the walls, and the mean load on each since the frame before.
class WallReactions final : public ContactSubsystem {
 public:
  using ContactSubsystem::ContactSubsystem;

  /// This rank's part.
  WallLoad meanOn(std::size_t wall) const;
  double duration() const { return duration_; }

 private:
  void begin(const Stride& stride) override;
  void kickAndDrift(const Stride& stride) override;
  void finish(const Stride& stride) override;
  void transferState(const Archive& archive) override;
  void addImpulses(double duration);

  std::vector<WallLoad> impulses_ = std::vector<WallLoad>(system_.model.walls.size());
  double duration_ = 0;
};

/// Chooses the next step from the speeds and contacts that this one has left.
class StepControl final : public ContactSubsystem {
 public:
  /// `acceleration` is as for StepRule.
  StepControl(System& system, Integrator& integrator, double acceleration, bool isStepTyped)
      : ContactSubsystem(system),
        integrator_(integrator),
        rule_(system.model, system.scene, particles_.lattices.get(), acceleration),
        isStepTyped_(isStepTyped) {}

  StepLimit limit() const { return rule_.limit(system_.canTouch()); }
  double bondStep() const { return rule_.bondStep(); }
  /// What held the last step down.
  const StepLimit& lastLimit() const { return lastLimit_; }

 private:
  void begin(const Stride& stride) override;
  void finish(const Stride& stride) override;
  void transferState(const Archive& archive) override;
  void runAhead(const Stride& first);

  Integrator& integrator_;
  StepRule rule_;
  bool isStepTyped_;
  StepLimit lastLimit_;
};

}  // namespace pm::dem
