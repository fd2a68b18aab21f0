#pragma once

#include <functional>

#include "Core/Backends/Cuda/SpherePairs.h"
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

  void uploadMotion(const Motion& motion, const std::vector<int>& slots) override {
    spheres_.load(motion.spheres);
    followers_.load(motion.followers);
    clumps_.load(motion.clumps);
    slots_.load(slots.data(), clumps_.empty() ? 0 : slots.size());
    loads_.resize(spheres_.size());
    for (const dem::Sphere& sphere : motion.spheres) {
      if (sphere.id >= 0) {
        largestRadius_ = std::max(largestRadius_, sphere.radius);
        origin_ = sphere.position;
      }
    }
  }

  void downloadMotion(const Motion& motion) const override {
    spheres_.copyTo(motion.spheres.data());
    followers_.copyTo(motion.followers.data());
    clumps_.copyTo(motion.clumps.data());
  }

  void uploadContacts(const Contacts& contacts) override {
    loads_.load(contacts.loads);
    anchors_.load(contacts.anchors);
    pairs_.upload(contacts.pairs, spheres_.count());
    walls_.upload(contacts.walls, spheres_.count());
    handForcesToSites();
  }

  Contacts downloadContacts(bool withApart) const override {
    return {loads_.onHost(), pairs_.download(withApart), walls_.download(), anchors_.onHost()};
  }

  std::vector<device::MoveTally> move(double kick, double step) override {
    moveTallies_.assign(tallyCopies, device::MoveTally{});
    launchThreads(clumps_.count(), ClumpMoveThread{clumps_.raw(), gravity_, kick, step});
    launchThreads(spheres_.count(),
                  MoveThread{view(), sites_(), clumps_.raw(), anchors_.raw(), gravity_, dimension_,
                             kick, step, moveTallies_.raw()});
    return moveTallies_.onHost();
  }

  void placeWalls(const std::vector<device::PlacedWall>& walls) override { walls_.place(walls); }

  bool listNeighbours(double skin) override {
    anchors_.makeRoom(spheres_.size());
    walls_.list(spheres_.raw(), spheres_.count(), skin);
    return pairs_.list(view(), sites_().probe,
                       {origin_, 2 * largestRadius_ + skin, nullptr, nullptr, spheres_.count()},
                       dimension_, skin, anchors_.raw());
  }

  Outcome findLoads(double step, const dem::ContactUnits& units) override {
    Outcome outcome;
    rate_.assign(1, RateKey{});
    launchThreads(spheres_.count(),
                  PairThread{view(), pairs_.lists(), surfaces_.raw(), units, step, rate_.raw()});
    walls_.addLoads(view(), spheres_.count(), surfaces_.raw(), step, rate_.raw(), outcome);
    launchThreads(clumps_.count(),
                  ClumpLoadThread{view(), clumps_.raw(), slots_.raw(), rate_.raw()});
    handForcesToSites();
    outcome.criticalRate = rate_.at(0).rate();
    return outcome;
  }

 private:
  SphereView view() { return {spheres_.raw(), loads_.raw(), followers_.raw()}; }

  void handForcesToSites() {
    launchThreads(contactForces_.empty() ? 0 : spheres_.count(),
                  SiteForceThread{view(), contactForces()});
  }

  int dimension_;
  Vector3 gravity_;
  std::function<SiteView()> sites_;
  double largestRadius_ = 0;
  Vector3 origin_ = Vector3::Zero();
  DeviceArray<dem::Sphere> spheres_;
  DeviceArray<dem::SphereLoad> loads_;
  DeviceArray<device::Follower> followers_;
  DeviceArray<Vector3> anchors_;
  DeviceArray<dem::Clump> clumps_;
  DeviceArray<int> slots_;
  DeviceArray<dem::Surface> surfaces_;
  DeviceArray<double> contactForces_;
  DeviceArray<device::MoveTally> moveTallies_;
  DeviceArray<RateKey> rate_;
  SpherePairs pairs_;
  SphereWalls walls_;
};

}  // namespace pm::PM_THREAD_LANES
