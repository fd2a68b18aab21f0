#pragma once

#include "Core/Backends/Cuda/Cracks.h"
#include "Core/Backends/Cuda/SharedForceThreads.h"
#include "Core/Backends/Cuda/Spheres.h"
#include "Core/Backends/Cuda/StoppedSites.h"

namespace pm::PM_THREAD_LANES {

PM_PORTABLE inline double stiffeningOf(const SiteTally& all) {
  return all.stiffening + (all.barrierStiffening - 1);
}

/// Whether the step still fits, nothing can touch yet, and the same kernels are needed.
struct SiteJudge {
  dem::BurstBounds bounds;
  bool isSqueezed;
  double step;
  PlannedStep next;

  PM_PORTABLE bool operator()(const SiteTally& found, double& travelled) const {
    const double speed = sqrt(found.squaredSpeed);
    travelled += 2 * speed * step;
    dem::StepLimit limit;
    bounds.limits.includeLattices(stiffeningOf(found), speed, limit);
    return next.suits(limit.step) && travelled < bounds.freeTravel &&
           (found.squeeze > dem::squeezedBondRatio) == isSqueezed;
  }
};

template <int D>
class Sites final : public device::LatticeDevice {
 public:
  Sites(const device::LatticePlan& plan, const device::SpherePlan& spheres)
      : count_(plan.siteCount),
        paddedCount_(plan.paddedCount),
        law_(plan.law),
        withPressure_(plan.withPressure),
        isDamped_(plan.isDamped),
        drag_(plan.drag),
        dampingRatio_(plan.dampingRatio),
        origin_(plan.origin),
        spheres_(spheres, [this] { return view(); }),
        cracks_(plan.brittle) {
    knees_.load(law_.knees, law_.kneeCount);
    law_.knees = knees_.raw();
    masses_.load(plan.masses, count_);
    pressure_.resize(paddedCount_);
    firstPushes_.load(plan.firstPushes);
    pushes_.load(plan.pushes);
    firstHolds_.load(plan.firstHolds);
    holds_.load(plan.holds);
    firstTied_.load(plan.firstTied);
    tied_.load(plan.tied);
    cells_.load(plan.cells, plan.cellCount);
    pressedFaces_.load(plan.pressedFaces);
    pressedShares_.load(plan.pressedShares);
  }

  device::SphereDevice& spheres() override { return spheres_; }

  void uploadBonds(const Bonds& bonds, const device::LatticeDevice::Cracks& cracks) override {
    dilationStiffness_.load(bonds.dilationStiffness, paddedCount_);
    slotRanges_.load(bonds.table.ranges, bonds.groupCount);
    slots_.load(bonds.table.slots, bonds.slotCount);
    coefficients_.load(bonds.table.coefficients, bonds.coefficientCount);
    neighbourLists_.load(bonds.table.neighbourLists, bonds.listedCount);
    bonds_.load(bonds.graph.bonds, bonds.count);
    firstIncident_.load(bonds.graph.firstIncident, count_ + 1);
    incident_.load(bonds.graph.incident, 2 * bonds.count);
    isDamaged_.load(bonds.isDamaged, count_);
    if (bonds.graph.firstCarriers != nullptr) {
      firstCarriers_.load(bonds.graph.firstCarriers, count_ + 1);
      carriers_.load(bonds.graph.carriers, bonds.graph.firstCarriers[count_]);
    }
    facingPairs_.load(bonds.graph.facingPairs, 2L * bonds.graph.facingCount);
    isSqueezed_ = true;
    cracks_.upload(cracks);
  }

  void uploadMotion(const Motion& motion) override {
    inverseMass_.load(motion.inverseMass, paddedCount_);
    restPositions_.load(motion.restPositions, 3L * count_);
    for (int a = 0; a < D; ++a) {
      position_[a].load(motion.position[a], paddedCount_);
      velocity_[a].load(motion.velocity[a], paddedCount_);
      nextPosition_[a].load(position_[a]);
      nextVelocity_[a].resize(isDamped_ ? paddedCount_ : 0);
    }
    heldVelocities_.load(motion.heldVelocities, holds_.size());
  }

  std::vector<dem::CrackedSite> download(const Motion& motion) const override {
    for (int a = 0; a < D; ++a) {
      position_[a].copyTo(motion.position[a]);
      velocity_[a].copyTo(motion.velocity[a]);
    }
    heldVelocities_.copyTo(motion.heldVelocities);
    return cracks_.download();
  }

  Outcome advance(const Step& step) override {
    launchAdvance(step);
    return takeIn(tallies_.take());
  }

  std::deque<Outcome> takeBurst(const std::vector<Step>& steps,
                                const dem::BurstBounds& bounds) override {
    const int taken = burst_.take(steps.size(), [&](std::size_t i, BurstProgress* progress) {
      launchAdvance(steps[i]);
      tallies_.keep(i, progress,
                    SiteJudge{bounds, isSqueezed_, steps[i].scalars.drift, steps[i].next});
    });
    if ((steps.size() - taken) % 2 == 1) {
      swapWithNext();
    }
    std::deque<Outcome> outcomes;
    for (const SiteTally& tally : tallies_.kept(taken)) {
      outcomes.push_back(takeIn(tally));
    }
    return outcomes;
  }

  CrackTotals breakBonds(bool surveys) override {
    return cracks_.spread<D>(
        {view().probe, onDevice({}).bonds, dampingRatio_, masses_.raw(), coefficients_.raw(),
         bonds_.raw(), isDamaged_.raw(), bySite(dilationStiffness_)},
        surveys);
  }

 private:
  static double* bySite(DeviceArray<double>& padded) { return padded.raw() + dem::groupSize; }

  void swapWithNext() {
    for (int a = 0; a < D; ++a) {
      position_[a].swap(nextPosition_[a]);
      if (isDamped_) {
        velocity_[a].swap(nextVelocity_[a]);
      }
    }
  }

  void launchAdvance(const Step& step) {
    loads_.load(step.loads);
    displacements_.load(step.displacements);
    stopped_.prepare(step.walls, spheres_.nearWalls(), spheres_.view(), spheres_.surfaces(), view(),
                     step.constraints);
    if (law_.kind != dem::BondCurve::Linear) {
      launchStep<true, true, true>(step);
    } else if (withPressure_) {
      isDamped_ ? launchStep<true, true, false>(step) : launchStep<true, false, false>(step);
    } else {
      isDamped_ ? launchStep<false, true, false>(step) : launchStep<false, false, false>(step);
    }
    DeflectThread<D> deflect{constraintsIn(step), bySite(inverseMass_), {}, {}, nullptr,
                             step.scalars.drift};
    swapWithNext();
    for (int a = 0; a < D; ++a) {
      deflect.position[a] = bySite(position_[a]);
      deflect.velocity[a] = bySite(velocity_[a]);
    }
    stopped_.enforce(view(), count_, deflect, tallies_);
    for (int a = 0; a < D; ++a) {
      for (DeviceArray<double>* values : {&position_[a], &velocity_[a]}) {
        launchThreads(static_cast<int>(firstTied_.size()) - 1,
                      TieThread{firstTied_.raw(), tied_.raw(), masses_.raw(), bySite(*values)});
      }
    }
  }

  Outcome takeIn(const SiteTally& all) {
    isSqueezed_ = all.squeeze > dem::squeezedBondRatio;
    return {{all.squaredSpeed, stiffeningOf(all), all.lostPower, all.squeeze},
            all.external,
            all.dissipated};
  }

  dem::MovingSites view() {
    const dem::BondGraph graph{bonds_.raw(),
                               firstIncident_.raw(),
                               incident_.raw(),
                               restPositions_.raw(),
                               firstCarriers_.empty() ? nullptr : firstCarriers_.raw(),
                               carriers_.raw(),
                               facingPairs_.raw(),
                               static_cast<int>(facingPairs_.size() / 2)};
    dem::MovingSites sites{
        {graph, law_, D, isDamaged_.raw(), bySite(dilationStiffness_), {}}, {}, origin_};
    for (int a = 0; a < D; ++a) {
      sites.probe.position[a] = bySite(position_[a]);
      sites.velocity[a] = bySite(velocity_[a]);
    }
    return sites;
  }

  dem::StepData onDevice(dem::StepData data) {
    data.bonds = {slotRanges_.raw(), slots_.raw(), coefficients_.raw(), neighbourLists_.raw()};
    data.law = law_;
    data.inverseMass = bySite(inverseMass_);
    data.dilationStiffness = bySite(dilationStiffness_);
    data.pressure = bySite(pressure_);
    for (int a = 0; a < D; ++a) {
      data.position[a] = bySite(position_[a]);
      data.velocity[a] = bySite(velocity_[a]);
      data.nextPosition[a] = bySite(nextPosition_[a]);
      data.nextVelocity[a] = bySite(isDamped_ ? nextVelocity_[a] : velocity_[a]);
    }
    return data;
  }

  template <bool WithPressure, bool Damped, bool Nonlinear>
  void launchStep(const Step& step) {
    const dem::StepData data = onDevice(step.scalars);
    launchThreads(withPressure_ ? count_ : 0, PressureThread<D, Nonlinear>{data});
    const int carrierCount = step.hasContacts ? static_cast<int>(carriers_.size()) : 0;
    const int cellCount = isSqueezed_ ? static_cast<int>(cells_.size()) : 0;
    if (cracks_.isEmpty()) {
      sharedForces_.assign(carrierCount + cellCount > 0 ? 3L * count_ : 0, 0.0);
    } else {
      sharedForces_.load(cracks_.forces());
    }
    followerForces_.assign(pressedFaces_.empty() ? 0 : 3L * count_, 0.0);
    const dem::BondProbe probe = view().probe;
    launchThreads(carrierCount,
                  CarrierThread{probe, spheres_.contactForces(), sharedForces_.raw()});
    tallies_.launchThreads(cellCount, BarrierThread{probe, cells_.raw(), sharedForces_.raw()});
    launchThreads(static_cast<int>(pressedFaces_.size()),
                  PressedFaceThread{probe, pressedFaces_.raw(), pressedShares_.raw(), loads_.raw(),
                                    followerForces_.raw()});
    tallies_.launchThreads(
        count_, SiteThread<D, WithPressure, Damped, Nonlinear>{data, constraintsIn(step)});
  }

  SiteConstraints constraintsIn(const Step& step) {
    return {masses_.raw(),
            step.hasContacts ? spheres_.contactForces() : nullptr,
            firstPushes_.raw(),
            pushes_.raw(),
            loads_.raw(),
            firstHolds_.raw(),
            holds_.raw(),
            displacements_.raw(),
            heldVelocities_.raw(),
            drag_,
            sharedForces_.empty() ? nullptr : sharedForces_.raw(),
            followerForces_.empty() ? nullptr : followerForces_.raw(),
            step.lastSize};
  }

  int count_;
  std::size_t paddedCount_;
  dem::BondCurve law_;
  bool withPressure_;
  bool isDamped_;
  double drag_;
  double dampingRatio_;
  Vec<double, 3> origin_;
  Spheres spheres_;
  CrackedSites cracks_;
  StoppedSites stopped_;
  DeviceArray<dem::Bond> bonds_;
  DeviceArray<int> firstIncident_, incident_;
  DeviceArray<double> restPositions_;
  DeviceArray<char> isDamaged_;
  DeviceArray<dem::Knee> knees_;
  DeviceArray<dem::SlotRange> slotRanges_;
  DeviceArray<dem::BondSlot> slots_;
  DeviceArray<double> coefficients_;
  DeviceArray<std::int64_t> neighbourLists_;
  DeviceArray<double> masses_, inverseMass_, dilationStiffness_, pressure_;

  DeviceArray<double> position_[D], velocity_[D], nextPosition_[D], nextVelocity_[D];
  DeviceArray<int> firstPushes_, firstHolds_, firstTied_, tied_;
  DeviceArray<device::Push> pushes_;
  DeviceArray<device::SiteHold> holds_;
  DeviceArray<device::LoadNow> loads_;
  DeviceArray<double> displacements_, heldVelocities_;
  Tallies<SiteTally> tallies_;
  Burst burst_;

  bool isSqueezed_ = true;  // In the last step; a cell is then still far from its barrier.
  DeviceArray<int> firstCarriers_, facingPairs_;
  DeviceArray<dem::Carrier> carriers_;
  DeviceArray<dem::LatticeCell> cells_;
  DeviceArray<device::PressedFace> pressedFaces_;
  DeviceArray<dem::SiteShare> pressedShares_;
  DeviceArray<double> sharedForces_, followerForces_;
};

}  // namespace pm::PM_THREAD_LANES
