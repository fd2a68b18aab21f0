#pragma once

#include "Core/Backends/Cuda/Balls.h"
#include "Core/Backends/Cuda/Cracks.h"

namespace pm::PM_THREAD_LANES {

template <int D>
class Sites final : public device::LatticeDevice {
 public:
  explicit Sites(const device::LatticePlan& plan)
      : count_(plan.siteCount),
        paddedCount_(plan.paddedCount),
        law_(plan.law),
        withPressure_(plan.withPressure),
        isDamped_(plan.isDamped),
        drag_(plan.drag),
        dampingRatio_(plan.dampingRatio),
        origin_(plan.origin),
        balls_(count_, [this] { return view(); }) {
    knees_.load(law_.knees, law_.kneeCount);
    law_.knees = knees_.raw();
    masses_.load(plan.masses, count_);
    inverseMass_.load(plan.inverseMass, paddedCount_);
    dilationStiffness_.load(plan.dilationStiffness, paddedCount_);
    pressure_.resize(paddedCount_);
    if (plan.strainLimits != nullptr) {
      strainLimits_.load(plan.strainLimits, paddedCount_);
      softens_.load(plan.softens, paddedCount_);
      excess_.resize(paddedCount_);
    }
    firstPushes_.load(plan.firstPushes);
    pushes_.load(plan.pushes);
    firstHolds_.load(plan.firstHolds);
    holds_.load(plan.holds);
    firstTied_.load(plan.firstTied);
    tied_.load(plan.tied);
  }

  device::ContactDevice& contacts() override { return balls_; }

  void upload(const Motion& motion, const Bonds& bonds,
              const std::vector<dem::BondDamage>& damages) override {
    firstSlots_.load(bonds.table.firstSlots, bonds.groupCount + 1);
    slots_.load(bonds.table.slots, bonds.table.firstSlots[bonds.groupCount]);
    coefficients_.load(bonds.table.coefficients, bonds.coefficientCount);
    neighbourLists_.load(bonds.table.neighbourLists, bonds.listedCount);
    bonds_.load(bonds.graph.bonds, bonds.count);
    firstIncident_.load(bonds.graph.firstIncident, count_ + 1);
    incident_.load(bonds.graph.incident, 2 * bonds.count);
    restPositions_.load(bonds.graph.restPositions, 3L * count_);
    isDamaged_.load(bonds.isDamaged, count_);
    if (!strainLimits_.empty()) {
      cracks_.upload(damages, bonds.count, count_);
    }
    for (int a = 0; a < D; ++a) {
      position_[a].load(motion.position[a], paddedCount_);
      velocity_[a].load(motion.velocity[a], paddedCount_);
      nextPosition_[a] = position_[a];
      nextVelocity_[a].resize(isDamped_ ? paddedCount_ : 0);
    }
    heldVelocities_.load(motion.heldVelocities, holds_.size());
  }

  std::vector<dem::BondDamage> download(const Motion& motion) const override {
    for (int a = 0; a < D; ++a) {
      position_[a].copyTo(motion.position[a]);
      velocity_[a].copyTo(motion.velocity[a]);
    }
    heldVelocities_.copyTo(motion.heldVelocities);
    return cracks_.download();
  }

  Outcome advance(const Step& step) override {
    loads_.load(step.loads);
    displacements_.load(step.displacements);
    tallies_.assign(tallyCopies, SiteTally{});
    if (law_.kind != dem::BondCurve::Linear) {
      launchStep<true, true, true>(step);
    } else if (withPressure_) {
      isDamped_ ? launchStep<true, true, false>(step) : launchStep<true, false, false>(step);
    } else {
      isDamped_ ? launchStep<false, true, false>(step) : launchStep<false, false, false>(step);
    }
    for (int a = 0; a < D; ++a) {
      position_[a].swap(nextPosition_[a]);
      if (isDamped_) {
        velocity_[a].swap(nextVelocity_[a]);
      }
      for (DeviceArray<double>* values : {&position_[a], &velocity_[a]}) {
        launchThreads(static_cast<int>(firstTied_.size()) - 1,
                      TieThread{firstTied_.raw(), tied_.raw(), masses_.raw(), bySite(*values)});
      }
    }
    Outcome outcome{{0, 1, 0}, 0, 0};
    for (const SiteTally& tally : tallies_.onHost()) {
      dem::Extremes& all = outcome.extremes;
      all = {std::max(all.squaredSpeed, tally.squaredSpeed),
             std::max(all.stiffening, tally.stiffening), all.lostPower + tally.lostPower};
      outcome.external += tally.external;
      outcome.dissipated += tally.dissipated;
    }
    return outcome;
  }

  dem::CrackTotals breakBonds(double share) override {
    const dem::StepData data = onDevice({});
    const dem::OverloadData overload{bySite(strainLimits_), bySite(softens_), share,
                                     bySite(excess_)};
    return cracks_.spread<D>(data,
                             {view().probe, data.bonds, overload, dampingRatio_, masses_.raw(),
                              coefficients_.raw(), bonds_.raw(), isDamaged_.raw()});
  }

 private:
  static double* bySite(DeviceArray<double>& padded) { return padded.raw() + dem::groupSize; }

  SiteView view() {
    const dem::BondGraph graph{bonds_.raw(), firstIncident_.raw(), incident_.raw(),
                               restPositions_.raw()};
    SiteView sites{
        {graph, law_, D, isDamaged_.raw(), bySite(dilationStiffness_), {}, {}}, {}, origin_};
    for (int a = 0; a < D; ++a) {
      sites.probe.position[a] = bySite(position_[a]);
      sites.probe.lastPosition[a] = bySite(nextPosition_[a]);
      sites.velocity[a] = bySite(velocity_[a]);
    }
    return sites;
  }

  dem::StepData onDevice(dem::StepData data) {
    data.bonds = {firstSlots_.raw(), slots_.raw(), coefficients_.raw(), neighbourLists_.raw()};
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
    const SiteConstraints on{
        masses_.raw(),         step.hasContacts ? balls_.contactForces() : nullptr,
        firstPushes_.raw(),    pushes_.raw(),
        loads_.raw(),          firstHolds_.raw(),
        holds_.raw(),          displacements_.raw(),
        heldVelocities_.raw(), drag_};
    launchThreads(count_, SiteThread<D, WithPressure, Damped, Nonlinear>{data, on, tallies_.raw()});
  }

  int count_;
  std::size_t paddedCount_;
  dem::BondCurve law_;
  bool withPressure_;
  bool isDamped_;
  double drag_;
  double dampingRatio_;
  Vec<double, 3> origin_;
  Balls balls_;
  Cracks cracks_;
  DeviceArray<dem::Bond> bonds_;
  DeviceArray<int> firstIncident_, incident_;
  DeviceArray<double> restPositions_;
  DeviceArray<char> isDamaged_;
  DeviceArray<dem::Knee> knees_;
  DeviceArray<int> firstSlots_;
  DeviceArray<dem::BondSlot> slots_;
  DeviceArray<double> coefficients_;
  DeviceArray<std::int64_t> neighbourLists_;
  DeviceArray<double> masses_, inverseMass_, dilationStiffness_, pressure_;
  DeviceArray<double> strainLimits_, softens_, excess_;
  DeviceArray<double> position_[D], velocity_[D], nextPosition_[D], nextVelocity_[D];
  DeviceArray<int> firstPushes_, firstHolds_, firstTied_, tied_;
  DeviceArray<device::SitePush> pushes_;
  DeviceArray<device::SiteHold> holds_;
  DeviceArray<device::SiteLoad> loads_;
  DeviceArray<double> displacements_, heldVelocities_;
  DeviceArray<SiteTally> tallies_;
};

}  // namespace pm::PM_THREAD_LANES
