#include "Core/Stepping/LoadPacer.h"

#include "Core/Model/Error.h"

namespace pm {
namespace {

// Of the work done. Inertia then adds about its square root to the forces, at the most.
constexpr double wantedKineticShare = 2e-4;
// Over that: motion that comes this suddenly is approached again more slowly.
constexpr double abruptExcess = 25;

// An interval lasts two radians of the model's vibration, within these counts of steps.
constexpr double radiansInInterval = 2;
constexpr double fewestSteps = 200;
constexpr double mostSteps = 5000;
// A frame's wall forces are means over its last interval. That has between these counts of steps,
// and spans at most this share of the frame's load factor.
constexpr double fewestStepsBeforeFrame = 10;
constexpr double stepsBeforeFrame = 50;
constexpr double shareBeforeFrame = 0.005;

// Progress in a radian, and in a step, that is made however the model moves.
constexpr double leastProgressInRadian = 3e-4;
constexpr double leastProgressInStep = 5e-7;

// Where it is too sudden at any rate, a drag takes the energy that is set free. As waves, that
// would shatter what a slow test leaves whole.
constexpr double mostDamping = 0.2;
constexpr double leastDamping = 2e-3;

constexpr double radiansToComeToRest = 400;

const Schedule& steadyRamp() {
  static const Schedule ramp({0, 0, 1, 1});
  return ramp;
}

void refuseTimedMotion(const Model& model) {
  refuseStreams(model, "Analysis Quasi-static");
  refuseServosAndDomain(model, "Analysis Quasi-static");
  if (model.supports.empty() && model.walls.empty() && !model.gravity.isZero(0)) {
    throw Error("Analysis Quasi-static has nothing that holds the bodies against Gravity. Add a ",
                "Particle Support or a Particle Wall, or set Gravity to 0.");
  }
  for (std::size_t i = 0; i < model.bodies.size(); ++i) {
    const Body& body = model.bodies[i];
    if (body.insertion.copies > 0) {
      throw Error("Body ", i, ": Analysis Quasi-static has no Copies. Set Copies to 0, or ",
                  "Analysis to Dynamic.");
    }
    if (!model.start && !(body.velocity.isZero(0) && body.angularVelocity.isZero(0))) {
      throw Error("Body ", i, ": Analysis Quasi-static starts at rest. Set InitialVelocity and ",
                  "InitialAngularVelocity to 0, or Analysis to Dynamic.");
    }
  }
}

}  // namespace

LoadPacer::LoadPacer(Model& model, bool isSettled)
    : model_(model), given_(model), bearsWeight_(isSettled || model.start) {
  refuseTimedMotion(model);
  for (Load& load : given_.loads) {
    load.schedule = load.schedule.isGiven() ? load.schedule : steadyRamp();
    factors_.push_back(model.start ? load.schedule.factor(0) : 0);
  }
  lastFactors_ = factors_;
  impose();
  model.gravity = given_.gravity;  // Seeding needs to know which way is down.
}

double LoadPacer::gravityShareAt(double loadFactor) const {
  return bearsWeight_ ? 1 : steadyRamp().factor(loadFactor);
}

double LoadPacer::loadRate() const {
  const double length = state_.end - state_.start;
  return length > 0 ? (state_.loadFactor - state_.lastLoadFactor) / length : 0;
}

double LoadPacer::loadFactorAt(double time) const {
  return state_.loadFactor - loadRate() * (state_.end - time);
}

void LoadPacer::impose() const {
  const auto line = [&](double from, double to) {
    return Schedule({state_.start, from, state_.end, to});
  };
  for (std::size_t i = 0; i < factors_.size(); ++i) {
    model_.loads[i].schedule = line(lastFactors_[i], factors_[i]);
  }
  for (std::size_t i = 0; i < given_.supports.size(); ++i) {
    const Schedule& given = given_.supports[i].schedule;
    model_.supports[i].schedule =
        line(given.factor(state_.lastLoadFactor), given.factor(state_.loadFactor));
  }
  model_.gravity = gravityShareAt(state_.loadFactor) * given_.gravity;
}

bool LoadPacer::loadsLag() const {
  for (std::size_t i = 0; i < factors_.size(); ++i) {
    if (factors_[i] != given_.loads[i].schedule.factor(state_.loadFactor)) {
      return true;
    }
  }
  return false;
}

bool LoadPacer::hasReached(double loadFactor) const {
  return loadFactor <= 0 || (state_.loadFactor >= loadFactor && !loadsLag());
}

double LoadPacer::intervalLength() const {
  return std::clamp(state_.frequency > 0 ? radiansInInterval / state_.frequency : 0,
                    fewestSteps * state_.step, mostSteps * state_.step);
}

double LoadPacer::leastRate() const {
  const double frequency = radiansInInterval / intervalLength();
  return std::max(leastProgressInRadian *
                      std::min(frequency, state_.frequency > 0 ? state_.frequency : frequency),
                  leastProgressInStep / state_.step);
}

// How far the load factor may go for no schedule to change by more than that share of its peak.
double LoadPacer::reachWithin(double change, double most) const {
  double reach = std::min(change, most);
  const auto isSteep = [&](const auto& action) {
    const Schedule& schedule = action.schedule;
    return std::abs(schedule.factor(state_.loadFactor + reach) -
                    schedule.factor(state_.loadFactor)) > 1.001 * change * schedule.peak();
  };
  while (reach > 1e-4 * change &&
         (std::any_of(given_.loads.begin(), given_.loads.end(), isSteep) ||
          std::any_of(given_.supports.begin(), given_.supports.end(), isSteep))) {
    reach *= 0.95;
  }
  return reach;
}

double LoadPacer::plan(double loadFactor, double step) {
  State& state = state_;
  state.step = step;
  const double spanOfMean = given_.walls.empty() ? HUGE_VAL : shareBeforeFrame * loadFactor;
  state.rate =
      std::max(std::min(state.rate, spanOfMean / (fewestStepsBeforeFrame * step)), leastRate());
  double length = intervalLength();
  const double remaining = loadFactor - state.loadFactor;
  state.lastLoadFactor = state.loadFactor;
  if (!loadsLag()) {
    const double reach = reachWithin(state.rate * length, remaining);
    if (reach < remaining) {
      state.loadFactor += reach;
    } else {
      const double last = std::max(remaining / state.rate, step);
      const double mean = std::clamp(spanOfMean / state.rate, fewestStepsBeforeFrame * step,
                                     stepsBeforeFrame * step);
      const bool stopsShort = !given_.walls.empty() && last > 1.5 * mean;
      length = stopsShort ? last - mean : last;
      state.loadFactor = stopsShort ? state.loadFactor + remaining * length / last : loadFactor;
    }
  }
  const double change = 1.002 * state.rate * length;
  lastFactors_ = factors_;
  for (std::size_t i = 0; i < factors_.size(); ++i) {
    const Schedule& schedule = given_.loads[i].schedule;
    factors_[i] =
        std::clamp(schedule.factor(state.loadFactor), factors_[i] - change * schedule.peak(),
                   factors_[i] + change * schedule.peak());
  }
  state.start = state.end;
  state.end += length;
  state.dampedEnergy += std::exchange(state.pendingLoss, 0);
  state.gainOfGravity -= state.lastWorkOfGravity *
                         (gravityShareAt(state.loadFactor) - gravityShareAt(state.lastLoadFactor));
  impose();
  return state.end;
}

// Past the elastic range it grows as under a steady force, so that a long stroke is affordable.
double LoadPacer::workWith(const Measures& measures) const {
  const double added = state_.rate * (state_.end - state_.start);
  return std::max({state_.work * (1 + added / std::max(state_.progress, added)),
                   measures.elasticEnergy,
                   gravityShareAt(state_.loadFactor) * std::abs(measures.workOfGravity) / 2});
}

std::optional<LoadPacer::Pace> LoadPacer::gentlerPace(const Measures& measures) const {
  if (hasCollapsed() ||
      measures.kineticEnergy <= abruptExcess * wantedKineticShare * workWith(measures)) {
    return std::nullopt;
  }
  if (state_.rate > 1.5 * leastRate()) {
    return Pace{std::max(state_.rate / 4, leastRate()), state_.damping};
  }
  const bool snaps = state_.lastElasticEnergy - measures.elasticEnergy > measures.kineticEnergy / 2;
  return snaps && state_.damping < mostDamping ? std::optional(Pace{state_.rate, mostDamping})
                                               : std::nullopt;
}

void LoadPacer::setPace(const Pace& pace) {
  state_.rate = pace.rate;
  state_.damping = pace.damping;
}

void LoadPacer::accept(const Measures& measures) {
  State& state = state_;
  const double length = state.end - state.start;
  const double weight = std::min(length / intervalLength(), 1.0);
  state.work = workWith(measures);
  state.progress += state.rate * length;
  state.lastWorkOfGravity = measures.workOfGravity;
  state.lastElasticEnergy = measures.elasticEnergy;
  // What the drag took is what the balance lacks.
  const double error = measures.energyError + state.dampedEnergy - state.gainOfGravity;
  state.dampedEnergy += state.damping > 0 ? state.lastEnergyError - error : 0;
  state.lastEnergyError = state.damping > 0 ? state.lastEnergyError : error;

  // Speeds, over that which it should have.
  const auto excessOf = [&](double energy) {
    return std::sqrt(energy / (wantedKineticShare * state.work + 1e-300));
  };
  const double excess = excessOf(measures.kineticEnergy);
  const double drift = excessOf(std::min(measures.driftEnergy, measures.kineticEnergy));
  // Steady motion goes on without a jolt if the rate and the velocities change alike.
  state.keptSpeed = std::pow(std::clamp(1 / excess, 0.25, 1.0), weight);
  const double growth = hasCollapsed()      ? 1.1
                        : state.damping > 0 ? 1
                        : excess == 0       ? 2
                        : drift > 1         ? std::max(1 / drift, 0.25)
                                            : std::min(1 / std::sqrt(drift), 1.25);
  state.rate *= std::pow(growth, weight);
  state.pendingLoss = (1 - state.keptSpeed * state.keptSpeed) * measures.kineticEnergy;
  if (!hasCollapsed()) {
    const bool isRestless = excess * excess > (state.damping > 0 ? 1 : abruptExcess);
    state.restlessTime = isRestless ? state.restlessTime + weight * radiansInInterval : 0;
    state.restingLoadFactor = isRestless ? state.restingLoadFactor : state.loadFactor;
    // By Rayleigh. What flies off would lower it without end.
    if ((!isRestless || state.restingLoadFactor == 0) && measures.squaredDisplacement > 0 &&
        state.work > 0) {
      state.frequency = std::sqrt(2 * state.work / measures.squaredDisplacement);
    }
  } else {
    // The rest of the run is not in balance, and need only be got through.
    state.rate = std::min(state.rate, 30 * leastRate());
  }
  state.damping *= excess * excess < abruptExcess / 4 ? std::pow(0.5, weight) : 1;
  state.damping = state.damping < leastDamping || hasCollapsed() ? 0 : state.damping;
}

bool LoadPacer::hasCollapsed() const { return state_.restlessTime > radiansToComeToRest; }

void LoadPacer::amend(std::vector<Array>& history) const {
  for (Array& column : history) {
    column.values(0) += column.name == "DissipatedEnergy" ? state_.dampedEnergy
                        : column.name == "ExternalWork"   ? state_.gainOfGravity
                        : column.name == "EnergyError" ? state_.dampedEnergy - state_.gainOfGravity
                                                       : 0;
  }
}

void LoadPacer::transferState(const Archive& archive) {
  archive.shared("Pace")("", state_);
  archive.shared("PacedLoads").fixed("LastFactor", lastFactors_);
  archive.shared("PacedLoads").fixed("Factor", factors_);
  requireFit(state_.start <= state_.end);
  impose();
}

}  // namespace pm
