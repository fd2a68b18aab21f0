#pragma once

#include "Core/DEM/Lattice/LatticeDevice.h"
#include "Core/DEM/Lattice/Lattices.h"
#include "Core/Stepping/Backend.h"

namespace pm::dem {

/// Passes the lattices to a device and back, and steps them there.
class DeviceSites {
 public:
  /// It refers to the first three.
  DeviceSites(const Model& model, const Scene& scene, Lattices& lattices,
              const device::Backend& backend, const device::SpherePlan& spheres);

  static double bytesNeeded(const Scene& scene, const Lattices& lattices);

  device::SphereDevice& spheres() { return device_->spheres(); }

  void upload();
  /// After sites have come or gone.
  void uploadMotion();
  void download();
  void advance(const Stride& stride, const ContactSystem* contacts, Work& work);
  bool breakBonds(const Stride& stride);

  void addToBurst(const Stride& stride, const PlannedStep& next) {
    burst_.emplace_back(stepOf(stride, nullptr)).next = next;
  }
  /// Returns how many steps were taken.
  int takeBurst(const BurstBounds& bounds);
  /// Whether a burst has taken the next step.
  bool isAhead() const { return !ahead_.empty(); }
  void forgetBurst() { ahead_.clear(); }

 private:
  device::LatticeDevice::Step stepOf(const Stride& stride, const ContactSystem* contacts) const;
  device::LatticePlan plan() const;
  void addPressedSurface(device::LatticePlan& plan) const;
  device::LatticeDevice::Motion hostMotion();

  const Model& model_;
  const Scene& scene_;
  const Network& network_;
  Lattices& lattices_;
  std::unique_ptr<device::LatticeDevice> device_;
  bool hostIsCurrent_ = true;
  std::vector<device::LatticeDevice::Step> burst_;
  std::deque<device::LatticeDevice::Outcome> ahead_;
};

}  // namespace pm::dem
