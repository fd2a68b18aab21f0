#pragma once

#include <functional>

#include "Core/Backends/Cuda/PairThread.h"
#include "Core/Backends/Cuda/PartnerSearch.h"
#include "Core/Backends/Cuda/SphereWalls.h"

namespace pm::PM_THREAD_LANES {

/// Grains, the members of clumps, and the sites that can collide.
class Spheres final : public device::SphereDevice {
 public:
  Spheres(const device::SpherePlan& plan, std::function<SiteView()> sites)
      : dimension_(plan.dimension),
        gravity_(plan.gravity),
        sites_(std::move(sites)),
        walls_(plan.walls) {
    surfaces_.load(plan.surfaces);
    contactForces_.resize(3L * plan.siteCount);
  }

  /// Three for each site.
  double* contactForces() { return contactForces_.raw(); }

  void uploadMotion(const Motion& motion, const std::vector<int>& slots,
                    const dem::ContactUnits& units) override {
    spheres_.load(motion.spheres);
    followers_.load(motion.followers);
    clumps_.load(motion.clumps);
    slots_.load(slots.data(), clumps_.empty() ? 0 : slots.size());
    loads_.resize(spheres_.size());
    if (spheres_.empty()) {
      return;
    }
    useUnits(units);
    packed_.makeRoom(spheres_.size());
    launchThreads(spheres_.count(), PackThread{view(), SpherePacker(units)});
    search_.fitTo(motion.spheres, units);
  }

  void downloadMotion(const Motion& motion) const override {
    spheres_.copyTo(motion.spheres.data());
    followers_.copyTo(motion.followers.data());
    clumps_.copyTo(motion.clumps.data());
  }

  void uploadContacts(const Contacts& contacts) override {
    loads_.load(contacts.loads);
    anchors_.load(contacts.anchors);
    pairs_.upload(contacts.pairs, spheres_.count(), algorithms_);
    walls_.upload(contacts.walls, spheres_.count());
    handForcesToSites();
  }

  Contacts downloadContacts(bool withApart) override {
    return {loads_.onHost(), pairs_.download(withApart, algorithms_), walls_.download(),
            anchors_.onHost()};
  }

  device::MoveTally move(double kick, double step) override {
    launchThreads(clumps_.count(), ClumpMoveThread{clumps_.raw(), gravity_, kick, step});
    moves_.launchThreads(spheres_.count(),
                         MoveThread{view(), sites_(), clumps_.raw(), anchors_.raw(), gravity_,
                                    dimension_, kick, step, SpherePacker(units_)});
    return moves_.take();
  }

  void placeWalls(const std::vector<device::PlacedWall>& walls) override { walls_.place(walls); }

  bool listNeighbours(double skin) override {
    anchors_.makeRoom(spheres_.size());
    walls_.list(spheres_.raw(), spheres_.count(), skin, algorithms_);
    return search_.renew(pairs_, view(), spheres_.count(), sites_().probe, skin, anchors_.raw(),
                         algorithms_);
  }

  Outcome findLoads(double step) override {
    rates_.launchThreads(spheres_.count(),
                         PairThread{view(), pairs_.view(), packedSurfaces_.raw(), units_,
                                    static_cast<float>(step / units_.time)});
    walls_.addLoads(view(), spheres_.count(), surfaces_.raw(), step, rates_);
    rates_.launchThreads(clumps_.count(), ClumpLoadThread{view(), clumps_.raw(), slots_.raw()});
    handForcesToSites();
    Outcome outcome{rates_.take(), {}, {}};
    walls_.report(outcome);
    return outcome;
  }

 private:
  SphereView view() { return {spheres_.raw(), packed_.raw(), loads_.raw(), followers_.raw()}; }

  void useUnits(const dem::ContactUnits& units) {
    units_ = units;
    const double stress = units.force() / (units.length * units.length);
    std::vector<dem::SurfaceOf<float>> all;
    for (const dem::Surface& given : surfaces_.onHost()) {
      dem::SurfaceOf<float>& packed = all.emplace_back();
      packed.compliance = static_cast<float>(given.compliance * stress);
      packed.shearCompliance = static_cast<float>(given.shearCompliance * stress);
      packed.friction = static_cast<float>(given.friction);
      packed.dampingRatio = static_cast<float>(given.dampingRatio);
      packed.rollingFriction = static_cast<float>(given.rollingFriction);
      packed.cohesion = static_cast<float>(given.cohesion / stress);
      packed.depth = static_cast<float>(given.depth / units.length);
      packed.linear = given.linear;
      packed.bondsAtTouch = given.bondsAtTouch;
    }
    packedSurfaces_.load(all);
  }

  void handForcesToSites() {
    launchThreads(contactForces_.empty() ? 0 : spheres_.count(),
                  SiteForceThread{view(), contactForces()});
  }

  int dimension_;
  Vector3 gravity_;
  std::function<SiteView()> sites_;
  dem::ContactUnits units_ = {1, 1, 1};
  Algorithms algorithms_;
  DeviceArray<dem::Sphere> spheres_;
  DeviceArray<PackedSphere> packed_;
  DeviceArray<dem::SphereLoad> loads_;
  DeviceArray<device::Follower> followers_;
  DeviceArray<Vector3> anchors_;
  DeviceArray<dem::Clump> clumps_;
  DeviceArray<int> slots_;
  DeviceArray<dem::Surface> surfaces_;
  DeviceArray<dem::SurfaceOf<float>> packedSurfaces_;
  DeviceArray<double> contactForces_;
  Tallies<device::MoveTally> moves_;
  Tallies<dem::CriticalRate> rates_;
  PartnerLists pairs_;
  PartnerSearch search_;
  SphereWalls walls_;
};

}  // namespace pm::PM_THREAD_LANES
