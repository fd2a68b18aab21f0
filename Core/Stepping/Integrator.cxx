#include "Core/Stepping/Integrator.h"

#include <cmath>
#include <utility>

#include "Core/Stepping/Backend.h"
#include "Core/Stepping/Burst.h"

namespace pm {

Integrator::Integrator(Model model, const RunSettings& settings, Grains grains)
    : Simulation(std::move(model), settings, grains),
      stepSlack_(settings.device != nullptr ? settings.device->stepSlack : 0) {}

Simulation::Step Integrator::step(double end) {
  frameEnd_ = end;
  const Step step = nextOr(planned_, [&] { return planStep(elapsed(), end); });
  const Stride stride{elapsed(),      step.size,    step.arrival,
                      lastStep(),     stepsTaken(), std::exchange(startsFrame_, step.endsFrame),
                      step.endsFrame, threads()};
  // Each frame starts alike, so that a restored run takes the same steps.
  burstLength_ = stride.startsFrame ? 8 : burstLength_;
  run(&Subsystem::begin, stride);
  moveWalls(stride.arrival);
  run(&Subsystem::kickAndDrift, stride);
  findForces(stride);
  return step;
}

void Integrator::findForces(const Stride& stride) {
  run(&Subsystem::insertAndRemove, stride);
  run(&Subsystem::exchange, stride);
  run(&Subsystem::findContacts, stride);
  run(&Subsystem::addForces, stride);
  run(&Subsystem::finish, stride);
}

void Integrator::findFirstForces() { findForces({0, 0, 0, 0, 0, true, true, threads()}); }

void Integrator::run(Phase phase, const Stride& stride) {
  try {
    for (const std::unique_ptr<Subsystem>& subsystem : subsystems_) {
      if (!subsystem->isAsleep()) {
        (*subsystem.*phase)(stride);
      }
    }
  } catch (const Divergence&) {
    reportDivergence();
  }
}

double Integrator::planNext(const Stride& stride) {
  if (planned_.empty()) {
    planned_.push_back(planStep(stride.arrival, frameEnd_));
  }
  return planned_.front().size;
}

void Integrator::runAhead(const Stride& first,
                          const std::function<bool(const Stride&, const PlannedStep&)>& add,
                          const std::function<int()>& take) {
  if (first.startsFrame) {
    return;
  }
  std::deque<Step> following;
  int count = 0;
  for (Stride stride = first; count < burstLength_ && !stride.endsFrame; ++count) {
    const double now = stride.arrival;
    const Step next =
        count == 0 ? planStep(now, frameEnd_)
                   : firstOfEqualSteps(now, frameEnd_, std::round((frameEnd_ - now) / stride.size));
    const double span = frameEnd_ - now;
    const double left = std::round(span / next.size);
    const double spare = typedStep() > 0 ? HUGE_VAL : std::floor(stepSlack_ * left);
    moveWalls(now);
    if (!add(stride, {next.size, span / (left + spare), span / std::max(left - spare - 1, 0.0)})) {
      break;
    }
    following.push_back(next);
    stride = {now,   next.size,      next.arrival,  stride.size, stride.number + 1,
              false, next.endsFrame, stride.threads};
  }
  if (count > 0) {
    const int kept = take();
    // A skipped step still costs its launches.
    burstLength_ = std::min(kept + 1 >= count ? 2 * burstLength_ : kept + 2, longestBurst);
    following.resize(kept);
    planned_ = std::move(following);
  }
}

void Integrator::scaleVelocities(double factor) {
  for (const std::unique_ptr<Subsystem>& subsystem : subsystems_) {
    subsystem->scaleVelocities(factor);
  }
}

void Integrator::transferState(const Archive& archive) {
  for (const std::unique_ptr<Subsystem>& subsystem : subsystems_) {
    subsystem->transferState(archive);
  }
  planned_.clear();
  startsFrame_ = true;
}

}  // namespace pm
