#pragma once

#include "Core/DEM/Population.h"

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
};

/// Chooses the automatic step.
class StepRule {
 public:
  /// `acceleration` is the most that gravity and loads on mass can give.
  StepRule(const Model& model, const Scene& scene, const Lattices* lattices, double acceleration);

  /// Takes note of the crowd after a step. `urgency` is that of this rank.
  void observe(double relativeSpeed, Urgency urgency);

  /// That of the bonds at rest; infinite without any.
  double bondStep() const;

  /// `isCrowded` is false while nothing can touch.
  StepLimit limit(bool isCrowded) const;

  /// Whether a typed step was so long that contact has gone wrong.
  bool overruns(double step) const;

  void transferState(Archive& archive) { archive(state_); }
  void takeFirstRanksState() { state_ = scene_.census.ranks().fromFirst(state_); }

 private:
  // The longest step for a collision of one body's particles at a speed of 1.
  struct Impact {
    int body;
    double linear;
    double hertz;
  };

  struct State {
    double speed = 0;
    double recentSpeed = 0;
    double peakSpeed = 0;
    Urgency urgency;  ///< With a public id.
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
