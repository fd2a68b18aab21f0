#pragma once

#include "Core/DEM/ParticleSet.h"

namespace pm::dem {

/// What holds the step down. History gives the number.
enum class Limit { None, Bonds, Impact, Contacts, Sound, Viscosity, Travel };

struct StepLimit {
  double step = HUGE_VAL;
  Limit kind = Limit::None;
  int body = -1;

  void include(double longest, Limit reason, int whose) {
    *this = longest < step ? StepLimit{longest, reason, whose} : *this;
  }

  template <class Visit>
  void forColumns(Visit& visit) {
    visit("Limit", kind);
    visit("Body", body);
  }
};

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

  void transferState(const Archive& archive) {
    archive.shared("Step")("", state_);
    requireWithin(state_.criticalRate.id, scene_.globalIds.total(), -1);
  }

 private:
  // The longest step for a collision of one body's particles at a speed of 1.
  struct Impact {
    int body;
    double linear;
    double hertz;
    // From this speed on, an elastic contact is pressed so far that it hardens; and the step for
    // it.
    double hardeningSpeed = HUGE_VAL;
    double hardeningStep = HUGE_VAL;
  };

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
