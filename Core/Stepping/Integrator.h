#pragma once

#include <deque>
#include <memory>

#include "Core/Stepping/Burst.h"
#include "Core/Stepping/Simulation.h"
#include "Core/Stepping/Subsystem.h"

namespace pm {

/// An explicit run: a list of subsystems, taken through the phases of each step.
class Integrator : public Simulation {
 public:
  using Simulation::warn;
  /// Fixes the step after this one, for a subsystem whose forces depend on its size, and returns
  /// that. Not for the last step of a frame.
  double planNext(const Stride& stride);

  /// For the phase `begin`: plans a burst from this step on, short of the frame's last. `add` gets
  /// each step, with the walls at its end, and the next; it returns false to leave that
  /// step out. `take` runs them, and returns how many steps after the first must keep their size.
  /// All then go through their phases as usual, in which the device only hands over their totals.
  void runAhead(const Stride& first,
                const std::function<bool(const Stride&, const PlannedStep&)>& add,
                const std::function<int()>& take);

 protected:
  Integrator(Model model, const RunSettings& settings, Grains grains = Grains::AreContinuum);

  /// Within a phase, subsystems take their turns in the order in which they were added.
  template <class Made, class... Arguments>
  Made& add(Arguments&&... arguments) {
    subsystems_.push_back(std::make_unique<Made>(std::forward<Arguments>(arguments)...));
    return static_cast<Made&>(*subsystems_.back());
  }
  /// Finds the forces at time 0, by a step of size 0 without its kick and drift.
  void findFirstForces();
  void transferState(const Archive& archive) override;

 private:
  using Phase = void (Subsystem::*)(const Stride&);

  Step step(double end) final;
  void scaleVelocities(double factor) final;
  void findForces(const Stride& stride);
  void run(Phase phase, const Stride& stride);

  std::vector<std::unique_ptr<Subsystem>> subsystems_;
  std::deque<Step> planned_;
  int burstLength_ = 0;
  double stepSlack_;
  double frameEnd_ = 0;
  bool startsFrame_ = true;
};

}  // namespace pm
