#pragma once

#include <functional>

#include "Core/Backends/Cuda/Excerpts.h"
#include "Core/Backends/Cuda/PairThread.h"
#include "Core/Backends/Cuda/PartnerSearch.h"
#include "Core/Backends/Cuda/SphereLoads.h"
#include "Core/Backends/Cuda/SphereMotion.h"
#include "Core/Backends/Cuda/SphereWalls.h"

namespace pm::PM_THREAD_LANES {

struct IsWithin {
  const dem::Sphere* spheres;
  dem::SphereRegion region;

  PM_PORTABLE bool operator()(int slot) const {
    return spheres[slot].id >= 0 && region.contains(spheres[slot].position);
  }
};

/// Whether the lists still hold. It leaves the recent speed for the next judge.
struct MoveJudge {
  device::Spread wallShifts;
  device::Spread wallVelocities;
  double skin;
  double speedOnPaths;
  double firstSpeed;  ///< The recent one before the burst, in its first step, and else 0.

  PM_PORTABLE bool operator()(device::MoveTally found, double& recentSpeed) const {
    found.shifts.include(wallShifts);
    found.velocities.include(wallVelocities);
    recentSpeed =
        dem::recentSpeedAfter(recentSpeed + firstSpeed, found.velocities.width() + speedOnPaths);
    return found.shifts.width() <= skin && found.lossyPower < HUGE_VAL;
  }
};

/// Whether the next step is the one to take.
struct StepJudge {
  dem::MotionLimits limits;
  PlannedStep next;

  PM_PORTABLE bool operator()(const LoadTally& found, double& recentSpeed) const {
    dem::StepLimit limit;
    limits.includeImpacts(recentSpeed, limit);
    limits.includeTravel(recentSpeed, limit);
    return next.suits(min(limit.step, dem::shareOfStableStep / found.rate.rate));
  }
};

/// Grains, the members of clumps, and the sites that can collide.
class Spheres final : public device::SphereDevice {
 public:
  Spheres(const device::SpherePlan& plan, std::function<dem::MovingSites()> sites)
      : dimension_(plan.dimension),
        gravity_(plan.gravity),
        sites_(std::move(sites)),
        walls_(plan.walls) {
    surfaces_.load(plan.surfaces);
    firstPushes_.load(plan.firstPushes);
    pushes_.load(plan.pushes);
    contactForces_.resize(3L * plan.siteCount);
  }

  SphereView view() { return {spheres_.raw(), packed_.raw(), loads_.raw(), followers_.raw()}; }
  const dem::Surface* surfaces() { return surfaces_.raw(); }
  WallNeighbours nearWalls() { return walls_.neighbours(); }
  /// Three for each site.
  double* contactForces() { return contactForces_.raw(); }

  void uploadMotion(const Motion& motion, const std::vector<int>& slots,
                    const dem::ContactUnits& units) override {
    spheres_.load(motion.spheres);
    followers_.load(motion.followers);
    clumps_.load(motion.clumps);
    slots_.load(slots.data(), clumps_.empty() ? 0 : slots.size());
    contactForces_.assign(contactForces_.size(), 0.0);  // A site may have lost its sphere.
    pack(units);
  }

  std::vector<int> slotsWithin(const dem::SphereRegion& region) override {
    algorithms_.select(spheres_.count(), IsWithin{spheres_.raw(), region}, chosen_);
    return chosen_.onHost();
  }

  void downloadSome(const Motion& motion, const Excerpt& excerpt) override {
    someSpheres_.download(excerpt.slots, spheres_, motion.spheres);
    someClumps_.download(excerpt.clumps, clumps_, motion.clumps);
  }

  void uploadSome(const Motion& motion, const Excerpt& excerpt, const std::vector<int>& slots,
                  const dem::ContactUnits& units) override {
    if (excerpt.slots.empty()) {
      return;
    }
    someSpheres_.upload(excerpt.slots, motion.spheres, spheres_);
    if (!motion.followers.empty()) {
      someFollowers_.upload(excerpt.slots, motion.followers, followers_);
      someClumps_.upload(excerpt.clumps, motion.clumps, clumps_);
      someSlots_.upload(excerpt.members, slots, slots_);
    }
    pack(units);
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

  void downloadContacts(Contacts& contacts, bool withApart, int chunkSize, int threads) override {
    contacts.loads.resize(loads_.size());
    loads_.copyTo(contacts.loads.data());
    contacts.anchors.resize(anchors_.size());
    anchors_.copyTo(contacts.anchors.data());
    contacts.pairs = pairs_.download(withApart, chunkSize, threads, algorithms_);
    contacts.walls = walls_.download();
  }

  device::MoveTally move(double kick, double step) override {
    launchMove(kick, step);
    return moves_.take();
  }

  void placeWalls(const std::vector<device::PlacedWall>& walls) override { walls_.place(walls); }

  void listFacets(double skin) override {
    walls_.list(spheres_.raw(), spheres_.count(), skin, algorithms_);
  }

  bool listPairs(double skin) override {
    anchors_.makeRoom(spheres_.size());
    return search_.renew(pairs_, view(), spheres_.count(), sites_().probe, skin, anchors_.raw(),
                         algorithms_);
  }

  Outcome findLoads(double step, const std::vector<device::LoadNow>& loads) override {
    walls_.clearLoads(1);
    launchLoads(step, loads, 0);
    const LoadTally total = tallies_.take();
    return {total.rate, total.work, walls_.loads(1).front(), walls_.leaving()};
  }

  std::vector<dem::FacetLoad> takeFacetLoads() override { return walls_.takeFacetLoads(); }

  BurstTotals takeBurst(const std::vector<BurstStep>& steps, double skin,
                        dem::BurstBounds bounds) override {
    impacts_.load(bounds.limits.impacts, bounds.limits.impactCount);
    bounds.limits.impacts = impacts_.raw();
    walls_.clearLoads(steps.size());
    const int passes = burst_.take(steps.size(), [&](std::size_t i, BurstProgress* progress) {
      const BurstStep& step = steps[i];
      launchMove(step.kick, step.size);
      moves_.keep(i, progress,
                  MoveJudge{step.wallShifts, step.wallVelocities, skin, bounds.speedOnPaths,
                            i == 0 ? bounds.recentSpeed : 0});
      walls_.place(step.walls);
      launchLoads(step.size, step.loads, i);
      tallies_.keep(i, progress, StepJudge{bounds.limits, step.next});
    });
    const int whole = passes / 2;
    walls_.undoSkipped(steps.size() - whole);
    const std::vector<device::MoveTally> moves = moves_.kept(dividedUp(passes, 2));
    BurstTotals totals{{moves.begin(), moves.end()}, {}};
    const std::vector<std::vector<dem::WallLoad>> wallLoads = walls_.loads(whole);
    for (const LoadTally& total : tallies_.kept(whole)) {
      totals.outcomes.push_back({total.rate, total.work, wallLoads[totals.outcomes.size()], {}});
    }
    if (whole > 0) {
      totals.outcomes.back().leaving = walls_.leaving();
    }
    return totals;
  }

 private:
  void launchMove(double kick, double step) {
    launchThreads(clumps_.count(), ClumpMoveThread{clumps_.raw(), gravity_, kick, step});
    moves_.launchThreads(spheres_.count(),
                         MoveThread{view(), sites_(), clumps_.raw(), anchors_.raw(), gravity_,
                                    dimension_, kick, step, SpherePacker(units_)});
  }

  void launchLoads(double step, const std::vector<device::LoadNow>& loads, std::size_t pass) {
    if (!pushes_.empty()) {
      loadsNow_.load(loads);
    }
    const int count = spheres_.count();
    tallies_.launchThreads(count, PairThread{view(), pairs_.view(), packedSurfaces_.raw(), units_,
                                             static_cast<float>(step / units_.time)});
    walls_.addLoads(view(), count, surfaces_.raw(), step, pass, tallies_);
    tallies_.launchThreads(pushes_.empty() ? 0 : count,
                           PushThread{view(), clumps_.raw(), firstPushes_.raw(), pushes_.raw(),
                                      loadsNow_.raw(), step});
    tallies_.launchThreads(clumps_.count(), ClumpLoadThread{view(), clumps_.raw(), slots_.raw()});
    handForcesToSites();
  }

  void pack(const dem::ContactUnits& units) {
    loads_.resize(spheres_.size());
    if (spheres_.empty()) {
      return;
    }
    if (packedSurfaces_.empty() || units.length != units_.length ||
        units.force() != units_.force()) {
      packSurfaces(units);
    }
    units_ = units;
    packed_.makeRoom(spheres_.size());
    launchThreads(spheres_.count(), PackThread{view(), SpherePacker(units)});
    search_.fitTo(view(), spheres_.count(), units.length);
  }

  void packSurfaces(const dem::ContactUnits& units) {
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
      packed.twistingFriction = static_cast<float>(given.twistingFriction);
      packed.surfaceEnergy = static_cast<float>(given.surfaceEnergy / (stress * units.length));
      packed.group = given.group;
      packed.interactions = given.interactions;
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
  std::function<dem::MovingSites()> sites_;
  dem::ContactUnits units_ = {1, 1, 1};
  Algorithms algorithms_;
  DeviceArray<dem::Sphere> spheres_;
  DeviceArray<PackedSphere> packed_;
  DeviceArray<dem::SphereLoad> loads_;
  DeviceArray<device::Follower> followers_;
  DeviceArray<Vector3> anchors_;
  DeviceArray<dem::Clump> clumps_;
  DeviceArray<int> slots_, firstPushes_;
  DeviceArray<device::Push> pushes_;
  DeviceArray<device::LoadNow> loadsNow_;
  DeviceArray<dem::Surface> surfaces_;
  DeviceArray<dem::SurfaceOf<float>> packedSurfaces_;
  DeviceArray<double> contactForces_;
  Tallies<device::MoveTally> moves_;
  Tallies<LoadTally> tallies_;
  DeviceArray<int> chosen_;
  Excerpts<dem::Sphere> someSpheres_;
  Excerpts<device::Follower> someFollowers_;
  Excerpts<dem::Clump> someClumps_;
  Excerpts<int> someSlots_;
  PartnerLists pairs_;
  PartnerSearch search_;
  SphereWalls walls_;
  Burst burst_;
  DeviceArray<dem::Impact> impacts_;
};

}  // namespace pm::PM_THREAD_LANES
