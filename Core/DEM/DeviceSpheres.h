#pragma once

#include "Core/DEM/ParticleSet.h"
#include "Core/DEM/SphereDevice.h"

namespace pm::dem {

/// Passes spheres, clumps and contacts to a device and back, and steps them there.
class DeviceSpheres {
 public:
  /// It refers to its arguments.
  DeviceSpheres(const Model& model, const Scene& scene, ParticleSet& particles,
                device::SphereDevice& device);

  static device::SpherePlan planFor(const Model& model, const Scene& scene,
                                    const ContactSystem& contacts);
  /// Once all copies are in.
  static double bytesNeeded(const Scene& scene);

  void upload(int threads);
  /// The spheres may then have other slots.
  void download(int threads);
  void downloadMotion();
  /// As in Steps. What the host then changes goes back before the next contacts.
  std::optional<std::vector<int>> fetchWithin(const SphereRegion& region);
  void fetchLeaving();

  /// Returns the work of the contact forces that have no potential.
  double move(const Stride& stride);
  void collectFacetLoads();
  bool mayHaveFallen() const;
  void findContacts();
  /// Returns the work of the loads.
  double addForces(const Stride& stride);

  void addToBurst(const Stride& stride, const PlannedStep& next);
  /// Returns how many steps have begun.
  int takeBurst(BurstBounds bounds);
  /// Whether a burst has made the next move, and whether it has found the next loads.
  bool hasMoved() const { return !ahead_.moves.empty(); }
  bool isAhead() const { return !ahead_.outcomes.empty(); }
  void forgetBurst() { ahead_ = {}; }

 private:
  device::SphereDevice::Motion hostMotion() {
    return {contacts_.spheres_.all, followers_, particles_.clumps.clumps_};
  }
  bool hasCarriers() const { return particles_.lattices && particles_.lattices->hasCarriers(); }
  // Sites that a crack has parted begin to collide when they are listed, so a frame's end must not
  // bring that on.
  bool keepsLists() const;
  device::Follower followerOf(const Sphere& sphere) const;
  void uploadMotion();
  device::SphereDevice::Excerpt excerptOf(std::vector<int> slots) const;
  void fetch(const std::vector<int>& slots);
  void uploadChanges();
  std::vector<device::PlacedWall> placedWalls();
  std::vector<device::LoadNow> loadsAfter(const Stride& stride) const;
  void listNeighbours();

  const Model& model_;
  const Scene& scene_;
  ParticleSet& particles_;
  ContactSystem& contacts_;
  device::SphereDevice& device_;
  std::vector<device::Follower> followers_;
  bool hostHasMotion_ = true;
  std::optional<device::SphereDevice::Excerpt> fetched_;  // If the host has only some of it.
  int countOnDevice_ = 0;
  double deepest_ = -HUGE_VAL;
  std::vector<device::SphereDevice::BurstStep> burst_;
  device::SphereDevice::BurstTotals ahead_;
};

}  // namespace pm::dem
