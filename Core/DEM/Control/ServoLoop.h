#pragma once

#include <algorithm>
#include <cmath>
#include <utility>

namespace pm::dem {

/// A proportional and integral controller, which sets a speed so that a load meets its target. Its
/// gain follows the stiffness that it works against, so it needs no tuning.
struct ServoLoop {
  double speed = 0;
  double shortfall = 0;

  /// `impedance` is at least the load that a unit of speed adds until the next call. `scale` is the
  /// largest target of the run.
  void update(double target, double load, double impedance, double scale, double topSpeed) {
    // They damp the loop well at that impedance, and keep it stable up to 1.4 times as much.
    constexpr double proportional = 0.6;
    constexpr double integral = 0.2;
    const double before = std::exchange(shortfall, target - load);
    const double gain = 1 / std::max(impedance, 0.25 * scale / topSpeed);
    // A faster approach would overshoot before the loop could answer.
    const double most = load < target / 2 ? std::min(topSpeed, gain * target) : topSpeed;
    speed = std::clamp(speed + gain * (proportional * (shortfall - before) + integral * shortfall),
                       -topSpeed, most);
  }

  template <class Visit>
  void forColumns(Visit& visit) {
    visit("Speed", speed);
    visit("Shortfall", shortfall);
  }
};

}  // namespace pm::dem
