#pragma once

#include <optional>

#include "Core/Model/Model.h"
#include "Core/State/Archive.h"
#include "Core/Stepping/Frame.h"

namespace pm {

/// Leads an explicit run through its load factor so slowly that the kinetic energy stays small.
/// It divides the run's own time into intervals. In each the loads, supports and walls change at a
/// steady rate, and the energies at its end set the rate of the next.
class LoadPacer {
 public:
  /// It refers to `model`, whose schedules and gravity it rewrites for each interval. Throws an
  /// Error for what has no meaning without a time.
  LoadPacer(Model& model, bool isSettled);

  const Model& givenModel() const { return given_; }
  double loadFactor() const { return state_.loadFactor; }
  /// That of an instant in the interval, and its rate of change there.
  double loadFactorAt(double time) const;
  double loadRate() const;
  double duration() const { return state_.end - state_.start; }
  bool hasReached(double loadFactor) const;

  /// Opens an interval toward that load factor, and returns the time at which it ends.
  double plan(double loadFactor, double step);
  /// The share of their speed that the particles keep as it begins.
  double keptSpeed() const { return state_.keptSpeed; }
  /// The share that they lose in each of its steps, while the model snaps to another state.
  double damping() const { return state_.damping; }
  /// Gives the model the loads of the interval.
  void impose() const;

  /// What a run holds at the end of an interval.
  struct Measures {
    double kineticEnergy;
    double driftEnergy;  ///< The same by the mean velocities of the interval, so without ringing.
    double elasticEnergy;
    double squaredDisplacement;  ///< Σ mass·displacement².
    double workOfGravity;        ///< At its full strength.
    double energyError;          ///< 0 if the solver keeps no balance.
  };
  struct Pace {
    double rate;
    double damping;
  };
  /// If the interval met something too abruptly, the pace at which it must be taken again.
  std::optional<Pace> gentlerPace(const Measures& measures) const;
  void setPace(const Pace& pace);
  void accept(const Measures& measures);
  /// Whether the model has for long failed to come to rest.
  bool hasCollapsed() const;
  double lastRestingLoadFactor() const { return state_.restingLoadFactor; }

  /// Adds to the energy balance of a History what the pacing has taken and given.
  void amend(std::vector<Array>& history) const;
  void transferState(const Archive& archive);

 private:
  struct State {
    double start = 0;  ///< Of the interval, in the run's own time.
    double end = 0;
    double step = 0;
    double lastLoadFactor = 0;
    double loadFactor = 0;
    /// The load factor, plus what schedules that are steeper than it have added.
    double progress = 0;
    double rate = 0;       ///< Of the progress.
    double frequency = 0;  ///< Angular, of the shape in which the model deforms; 0 until known.
    double work = 0;       ///< The scale against which the kinetic energy is small.
    double keptSpeed = 1;
    double damping = 0;
    double restlessTime = 0;  ///< In radians of that frequency.
    double restingLoadFactor = 0;
    double dampedEnergy = 0;
    double pendingLoss = 0;  ///< What `keptSpeed` will add to it.
    double lastWorkOfGravity = 0;
    double gainOfGravity = 0;
    double lastEnergyError = 0;
    double lastElasticEnergy = 0;

    template <class Visit>
    void forColumns(Visit& visit) {
      visit("Start", start);
      visit("End", end);
      visit("Step", step);
      visit("LastLoadFactor", lastLoadFactor);
      visit("LoadFactor", loadFactor);
      visit("Progress", progress);
      visit("Rate", rate);
      visit("Frequency", frequency);
      visit("Work", work);
      visit("KeptSpeed", keptSpeed);
      visit("Damping", damping);
      visit("RestlessTime", restlessTime);
      visit("RestingLoadFactor", restingLoadFactor);
      visit("DampedEnergy", dampedEnergy);
      visit("PendingLoss", pendingLoss);
      visit("LastWorkOfGravity", lastWorkOfGravity);
      visit("GainOfGravity", gainOfGravity);
      visit("LastEnergyError", lastEnergyError);
      visit("LastElasticEnergy", lastElasticEnergy);
    }
  };

  double intervalLength() const;
  double leastRate() const;
  double workWith(const Measures& measures) const;
  double gravityShareAt(double loadFactor) const;
  bool loadsLag() const;
  double reachWithin(double change, double most) const;

  Model& model_;
  Model given_;
  bool bearsWeight_;  ///< At the start.
  State state_;
  std::vector<double> lastFactors_;  ///< Of each load, which follows a jump only gradually.
  std::vector<double> factors_;
};

}  // namespace pm
