#pragma once

#include "Core/DEM/ParticleSet.h"
#include "Core/DEM/StepLimits.h"
#include "Core/Stepping/Backend.h"
#include "Core/Stepping/Burst.h"

namespace pm::dem {

/// The part of each phase that goes through all particles, on the CPU or on a device.
class Steps {
 public:
  virtual ~Steps() = default;

  virtual void advanceLattices(const Stride& stride, bool hasContacts, Work& work) = 0;
  /// Returns whether any broke, on any rank.
  virtual bool breakBonds(const Stride& stride) = 0;
  virtual void advanceClumps(const Stride& stride) = 0;
  /// Returns the work of the contact forces that have no potential.
  virtual double moveSpheres(const Stride& stride) = 0;
  virtual void findContacts(const Stride& stride) = 0;
  /// Of contacts, and of the loads on all but sites. Returns the work of those loads.
  virtual double addForces(const Stride& stride) = 0;
  virtual void gatherClumpLoads(const Stride& stride) = 0;
  /// Of the sphere or clump that asks for the shortest step.
  virtual CriticalRate criticalRate() const = 0;

  /// Brings the contact system's FacetLoads up to date, at the end of a frame.
  virtual void collectFacetLoads() = 0;

  /// Whether the next steps can be a burst, if lattices touch nothing in them.
  virtual bool canRunAhead() const { return false; }
  /// As Integrator::runAhead's `add` and `take`.
  virtual void addToBurst(const Stride& /*stride*/, const PlannedStep& /*next*/) {}
  virtual int takeBurst(const BurstBounds& /*bounds*/) { return 0; }
  /// Whether a burst has gone past the motion of this step.
  virtual bool isAhead() const { return false; }

  /// False only if no sphere is lower than all walls.
  virtual bool mayHaveFallen() const { return true; }
  /// These two bring particles up to date within a step, so that some can come and go. The first is
  /// a SphereFetcher.
  virtual std::optional<std::vector<int>> fetchWithin(const SphereRegion& /*region*/) { return {}; }
  virtual void fetchLeaving() {}

  /// Brings the ParticleSet up to date, for output or a checkpoint.
  virtual void fetch() {}
  /// The ParticleSet has been given another state.
  virtual void discard() {}
};

/// Both refer to their arguments.
std::unique_ptr<Steps> cpuSteps(const Model& model, const Scene& scene, ParticleSet& particles);
/// Throws for a model that the device cannot run.
std::unique_ptr<Steps> deviceSteps(const device::Backend& backend, const Model& model,
                                   const Scene& scene, ParticleSet& particles);

}  // namespace pm::dem
