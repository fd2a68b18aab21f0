#include "Core/DEM/StepRule.h"

#include "Core/DEM/Contact/Interactions.h"
#include "Core/DEM/Grains/Clumps.h"

namespace pm::dem {
namespace {

constexpr double mostTravelInBonds = 0.1;
// Restitution is within 1% with these many steps, and more for damping. Where little energy is
// lost, or a bond may just hold, or the shortest collision is a guess, as for a clump, it takes the
// most.
constexpr double stepsInHertzImpact = 13;
constexpr double stepsInLinearImpact = 16;
constexpr double mostStepsInImpact = 25;
// A hardened contact makes or loses up to 1% of its energy with this many. Where its damping is
// above this ratio, that takes more than fewer steps could make.
constexpr double stepsInHardImpact = 12;
constexpr double nearlyElastic = 0.03;

// A drop's pressure sets in abruptly, and a blow loses a share of its energy that grows with the
// step squared. It is about 1% with this many steps while sound crosses a drop. Blows at a small
// share of the run's highest speed hold too little energy to matter.
constexpr double stepsInSplash = 5;
constexpr double calmShareOfSpeed = 0.25;

}  // namespace

StepRule::StepRule(const Model& model, const Scene& scene, const Lattices* lattices,
                   double acceleration)
    : model_(model), scene_(scene), lattices_(lattices), acceleration_(acceleration) {
  const Particles& particles = scene.network.particles;
  const Ranks& ranks = scene.globalIds.ranks();
  for (const Push& push : scene.constraints.pushes) {
    if (!scene.globalIds.owns(push.particle)) {
      continue;
    }
    acceleration_ = std::max(acceleration_, acceleration + model.loads[push.load].schedule.peak() *
                                                               push.force.norm() /
                                                               particles.masses[push.particle]);
  }
  for (int id = 0; id < particles.count(); ++id) {
    if (scene.globalIds.owns(id) && scene.contactRadius(id) < smallestRadius_) {
      smallestRadius_ = scene.contactRadius(id);
      smallestBody_ = particles.bodies[id];
    }
  }
  acceleration_ = ranks.largest(acceleration_);
  const auto [radius, whose] = ranks.leastWith(smallestRadius_, smallestBody_);
  smallestRadius_ = radius;
  smallestBody_ = static_cast<int>(whose);

  double dampingRatio = 0;
  for (const Surface& surface : withInteractions(scene.surfaces.all(), model)) {
    dampingRatio = std::max(dampingRatio, surface.dampingRatio);
  }
  for (const Wall& wall : model.walls) {
    dampingRatio = std::max(dampingRatio, dampingRatioFor(wall.restitution));
  }
  for (int body = 0; body < static_cast<int>(scene.parts.size()); ++body) {
    if (scene.parts[body].role == Role::Grain || scene.parts[body].role == Role::Member) {
      impacts_.push_back(impactOf(body, dampingRatio));
    } else if (scene.parts[body].role == Role::Drop) {
      includeSplashOf(body);
    }
  }
}

void StepRule::includeSplashOf(int body) {
  const Particles& particles = scene_.network.particles;
  const Part& part = scene_.parts[body];
  double step = HUGE_VAL;
  for (int i = 0; i < part.size && part.copies > 0; ++i) {
    const int id = part.firstId + i;
    const double modulus = scene_.surfaces.all()[part.surfaces[i]].bulkModulus;
    const double sound = std::sqrt(modulus * particles.volumes[id] / particles.masses[id]);
    step = std::min(step, 2 * particles.radii[id] / (sound * stepsInSplash));
  }
  splash_.include(scene_.globalIds.ranks().least(step), Limit::Sound, body);
}

// No collision is shorter than that of the lighter side with a wall.
Impact StepRule::impactOf(int body, double dampingRatio) const {
  const Particles& particles = scene_.network.particles;
  const Part& part = scene_.parts[body];
  Impact impact{body, HUGE_VAL, HUGE_VAL};
  // A blow at its tip meets about a quarter of a clump's mass. One on its flat side is shared by
  // many members, and gets at least half the steps.
  const double parts = std::max(4.0, membersOnFlatSide(scene_, part) / 4.0);
  const double adhesion = largestSurfaceEnergy(model_.interactions, model_.bodies[body].name);
  for (int first = part.firstId; first < part.endId(); first += part.size) {
    const double clumpMass = Eigen::VectorXd::Map(&particles.masses[first], part.size).sum();
    for (int i = 0; i < part.size; ++i) {
      Surface surface = scene_.surfaces.all()[part.surfaces[i]];
      surface.surfaceEnergy = std::max(surface.surfaceEnergy, adhesion);
      const bool holds = surface.cohesion > 0 || surface.surfaceEnergy > 0;
      const double mass =
          part.role == Role::Member ? clumpMass / parts : particles.masses[first + i];
      const double radius = particles.radii[first + i];
      const bool takesMost =
          part.role == Role::Member || holds || surface.dampingRatio < nearlyElastic;
      const double fewest = surface.linear ? stepsInLinearImpact : stepsInHertzImpact;
      const double steps = takesMost
                               ? mostStepsInImpact * std::max(1 + dampingRatio, 2 * dampingRatio)
                               : fewest * (1 + 2 * dampingRatio);
      if (surface.dampingRatio < nearlyElastic) {
        const law::Joint<double> joint = jointOf(surface, radius, radius, 1);
        const law::Spring<double> spring = law::normalSpring(joint, law::hardeningOnset(joint));
        impact.hardeningSpeed =
            std::min(impact.hardeningSpeed, std::sqrt(2 * spring.energy / mass));
        impact.hardeningStep = std::min(
            impact.hardeningStep, M_PI * std::sqrt(mass / spring.stiffness) / stepsInHardImpact);
      }
      if (surface.linear) {
        const double stiffness = linearStiffness(1 / surface.compliance, radius, surface.depth);
        impact.linear = std::min(impact.linear, M_PI * std::sqrt(mass / stiffness) / steps);
      } else {
        const double duration =
            2.868 * std::pow(mass * surface.compliance / std::sqrt(radius), 0.4);
        impact.hertz = std::min(impact.hertz, duration / steps);
        // Cohesion keeps the spring pressed, and so stiff, however slowly the two meet.
        if (holds) {
          const law::Joint<double> joint = jointOf(surface, radius, radius, 1);
          const double atRest =
              joint[law::PullOffGap] + law::restingHertzOverlap * joint[law::JkrGap];
          const double stiffness = joint[law::Hertz] * std::sqrt(atRest);
          impact.linear = std::min(impact.linear, M_PI * std::sqrt(mass / stiffness) / steps);
        }
      }
    }
  }
  for (double* least :
       {&impact.linear, &impact.hertz, &impact.hardeningSpeed, &impact.hardeningStep}) {
    *least = scene_.globalIds.ranks().least(*least);
  }
  return impact;
}

void StepRule::observe(double relativeSpeed, CriticalRate criticalRate) {
  state_.speed = relativeSpeed;
  state_.recentSpeed = recentSpeedAfter(state_.recentSpeed, relativeSpeed);
  state_.peakSpeed = std::max(state_.peakSpeed, relativeSpeed);
  const int globalId = criticalRate.id < 0 ? -1 : scene_.globalId(criticalRate.id);
  const auto [slowness, label] = scene_.globalIds.ranks().leastWith(
      -criticalRate.rate, globalId + (criticalRate.byDamping ? 0.5 : 0));
  state_.criticalRate = {-slowness, static_cast<int>(std::floor(label)),
                         label != std::floor(label)};
}

double StepRule::bondStep() const {
  return lattices_ != nullptr ? shareOfStableStep * lattices_->stableStep().step : HUGE_VAL;
}

MotionLimits StepRule::motionLimits() const {
  MotionLimits limits{acceleration_, smallestRadius_, smallestBody_, impacts_.data(),
                      static_cast<int>(impacts_.size())};
  if (lattices_ != nullptr) {
    limits.bondStep = bondStep();
    limits.bondBody = lattices_->stableStep().body;
    // A nonlinear law can turn stiff within a step, so it gets less travel.
    limits.siteTravel =
        mostTravelInBonds * lattices_->shortestBond() / (scene_.network.law.isLinear() ? 1 : 10);
  }
  return limits;
}

StepLimit StepRule::limit(bool canTouch) const {
  const MotionLimits limits = motionLimits();
  StepLimit limit;
  if (lattices_ != nullptr) {
    // Among walls the fastest site may be one that has fallen away.
    const double speed = model_.walls.empty() ? lattices_->largestSpeed()
                                              : std::min(lattices_->largestSpeed(), state_.speed);
    limits.includeLattices(lattices_->stiffening(), speed, limit);
  }
  if (!canTouch) {
    return limit;
  }
  limits.includeImpacts(state_.recentSpeed, limit);
  if (state_.recentSpeed > calmShareOfSpeed * state_.peakSpeed) {
    limit.include(splash_.step, splash_.kind, splash_.body);
  }
  limits.includeTravel(state_.recentSpeed, limit);
  if (const CriticalRate& criticalRate = state_.criticalRate; criticalRate.id >= 0) {
    const int body = scene_.globalIds.bodyOf(criticalRate.id);
    const Limit ofLiquid = criticalRate.byDamping ? Limit::Viscosity : Limit::Sound;
    limit.include(shareOfStableStep / criticalRate.rate,
                  scene_.parts[body].role == Role::Drop ? ofLiquid : Limit::Contacts, body);
  }
  return limit;
}

bool StepRule::overruns(double step) const {
  return !(state_.speed * step < smallestRadius_) || state_.criticalRate.rate * step > 2;
}

}  // namespace pm::dem
