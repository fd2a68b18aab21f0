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
  double impedance = 0;

  /// `met` is at least the load that a unit of speed adds until the next call. `scale` is the
  /// largest target of the run.
  void update(double target, double load, double met, double scale, double topSpeed) {
    // They damp the loop well at that impedance, and keep it stable up to 1.4 times as much.
    constexpr double proportional = 0.6;
    constexpr double integral = 0.2;
    // A loop that forgot its contacts as soon as they opened would hammer on them.
    constexpr double remembered = 0.99;
    // The loop's state is a load, so that the first touch slows it at once.
    double drive = speed * impedance;
    impedance = std::max({met, remembered * impedance, 0.25 * scale / topSpeed});
    const double before = std::exchange(shortfall, target - load);
    drive += proportional * (shortfall - before) + integral * shortfall;
    // A faster approach would overshoot before the loop could answer.
    drive = load < target / 2 ? std::min(drive, target) : drive;
    speed = std::clamp(drive / impedance, -topSpeed, topSpeed);
  }

  template <class Visit>
  void forColumns(Visit& visit) {
    visit("Speed", speed);
    visit("Shortfall", shortfall);
    visit("Impedance", impedance);
  }
};

}  // namespace pm::dem
