#pragma once

#include "Core/DEM/ParticleSet.h"
#include "Core/DEM/StepLimits.h"

namespace pm::dem {

/// Chooses the automatic step.
class StepRule {
 public:
  /// `acceleration` is the most that gravity and loads on mass can give.
  StepRule(const Model& model, const Scene& scene, const Lattices* lattices, double acceleration);

  /// Takes note of the contact system after a step. `criticalRate` is that of this rank.
  void observe(double relativeSpeed, CriticalRate criticalRate);

  /// That of the bonds at rest; infinite without any.
  double bondStep() const;

  /// `canTouch` is false while nothing can touch.
  StepLimit limit(bool canTouch) const;

  /// Whether a typed step was so long that contact has gone wrong.
  bool overruns(double step) const;

  BurstBounds burstBounds() const { return {motionLimits(), state_.recentSpeed}; }

  void transferState(const Archive& archive) {
    archive.shared("Step")("", state_);
    requireWithin(state_.criticalRate.id, scene_.globalIds.total(), -1);
  }

 private:
  struct State {
    double speed = 0;
    double recentSpeed = 0;
    double peakSpeed = 0;
    CriticalRate criticalRate;  ///< With a global id.

    template <class Visit>
    void forColumns(Visit& visit) {
      visit("Speed", speed);
      visit("RecentSpeed", recentSpeed);
      visit("PeakSpeed", peakSpeed);
      visit("Critical", criticalRate);
    }
  };

  Impact impactOf(int body, double dampingRatio) const;
  void includeSplashOf(int body);
  MotionLimits motionLimits() const;

  const Model& model_;
  const Scene& scene_;
  const Lattices* lattices_;
  double acceleration_;
  double smallestRadius_ = HUGE_VAL;
  int smallestBody_ = 0;
  std::vector<Impact> impacts_;
  StepLimit splash_;
  State state_;
};

}  // namespace pm::dem
