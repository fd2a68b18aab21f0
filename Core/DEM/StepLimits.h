#pragma once

#include "Core/DEM/Contact/ContactLaw.h"

// The part of the automatic step that follows the motion, for the CPU and for a device.
namespace pm::dem {

/// What holds the step down. History gives the number.
enum class Limit { None, Bonds, Impact, Contacts, Sound, Viscosity, Travel };

struct StepLimit {
  double step = HUGE_VAL;
  Limit kind = Limit::None;
  int body = -1;

  PM_PORTABLE void include(double longest, Limit reason, int whose) {
    *this = longest < step ? StepLimit{longest, reason, whose} : *this;
  }

  template <class Visit>
  void forColumns(Visit& visit) {
    visit("Limit", kind);
    visit("Body", body);
  }
};

/// Stretched bonds also stiffen sideways, by up to as much again in 2D.
constexpr double shareOfStableStep = 0.7;

/// The longest step for a collision of one body's particles at a speed of 1.
struct Impact {
  int body;
  double linear;
  double hertz;
  /// From this speed on, an elastic contact is pressed so far that it hardens; and the step for it.
  double hardeningSpeed = HUGE_VAL;
  double hardeningStep = HUGE_VAL;
};

/// The step must not follow the speed through a collision, or it would add energy.
PM_PORTABLE inline double recentSpeedAfter(double recentSpeed, double speed) {
  constexpr double stepsToForget = 1000;
  return max(speed, recentSpeed * (1 - 1 / stepsToForget));
}

struct MotionLimits {
  double acceleration;
  double smallestRadius;
  int smallestBody;
  const Impact* impacts;
  int impactCount;
  double bondStep = HUGE_VAL;
  double siteTravel = HUGE_VAL;
  int bondBody = -1;

  PM_PORTABLE void includeLattices(double stiffening, double speed, StepLimit& limit) const {
    limit.include(bondStep / sqrt(stiffening), Limit::Bonds, bondBody);
    limit.include(min(siteTravel / speed, sqrt(siteTravel / acceleration)), Limit::Travel,
                  bondBody);
  }

  PM_PORTABLE void includeImpacts(double recentSpeed, StepLimit& limit) const {
    const double speed = max(recentSpeed, 0.3 * sqrt(acceleration * smallestRadius));
    for (int i = 0; i < impactCount; ++i) {
      const Impact& impact = impacts[i];
      limit.include(min(impact.linear, impact.hertz / std::pow(speed, 0.2)), Limit::Impact,
                    impact.body);
      const double ratio = speed / impact.hardeningSpeed;
      if (const double excess = ratio * ratio - 1; excess > 0) {
        // The energy that is left at the onset goes into a spring that is quadratic from there.
        const double stiffening =
            1 + 2 * law::hardeningRate * std::cbrt(1.5 * excess / law::hardeningRate);
        limit.include(impact.hardeningStep / sqrt(stiffening), Limit::Impact, impact.body);
      }
    }
  }

  PM_PORTABLE void includeTravel(double recentSpeed, StepLimit& limit) const {
    constexpr double mostTravelInRadii = 0.3;
    const double travel = mostTravelInRadii * smallestRadius;
    limit.include(min(travel / recentSpeed, sqrt(travel / acceleration)), Limit::Travel,
                  smallestBody);
  }
};

/// What a device judges the steps of a burst by.
struct BurstBounds {
  MotionLimits limits;
  double recentSpeed;  ///< Before the burst.
  double freeTravel = 0;
  double speedOnPaths = 0;
};

}  // namespace pm::dem
