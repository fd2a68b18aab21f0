#include "Core/Stepping/Simulation.h"

#include <cmath>
#include <iomanip>

#include "Core/Materials/Grading.h"
#include "Core/Materials/UnitCheck.h"
#include "Core/Model/Error.h"
#include "Core/Platform/Threads.h"
#include "Core/Stepping/AutomaticValues.h"

namespace pm {
namespace {

constexpr double mostStepsInFrame = 1e8;

// Motion that cuts the step to less than this is thousands of times the speed of sound.
constexpr double leastShareOfStiffnessStep = 1e-4;

// That is in order where there is next to no stiffness, as long as a frame stays this cheap.
constexpr double mostStepsForDust = 1e5;

}  // namespace

Simulation::Simulation(Model model, const RunSettings& settings, Grains grains)
    : model_(std::move(model)),
      ranks_(settings.ranks),
      kernels_(*settings.kernels),
      typedStep_(settings.timeStep),
      threads_(resolveThreads(settings.threads)) {
  if (!(typedStep_ >= 0) || std::isinf(typedStep_)) {
    throw Error("TimeStep is ", typedStep_, ". It must be greater than 0, or 0 for automatic.");
  }
  check(model_);
  checkMaterials(model_);
  warnings_ = confineToPlane(model_);
  for (std::string& doubt : doubtsAboutUnits(model_)) {
    warn(std::move(doubt));
  }
  resolveAutomaticValues(model_, settings.quasiStatic);
  separateBodies(model_, grains, threads_);
  walls_ = MovingWalls(model_.walls.begin(), model_.walls.end());
  if (model_.waterTable) {
    groundwater_.emplace(model_);
  }
  if (settings.quasiStatic) {
    pacer_.emplace(model_, settings.isSettled);
    moveWalls(0);
  }
}

void Simulation::moveWalls(double time) {
  for (MovingWall& wall : walls_) {
    wall.moveTo(pacer_ ? pacer_->loadFactorAt(time) : time, pacer_ ? pacer_->loadRate() : 1);
  }
}

void Simulation::writeInputDeck(std::ostream& /*deck*/) const {
  throw Error("Only FEA Solver has a mesh for an input deck. Give it the same Input.");
}

void Simulation::setThreads(int threads) { threads_ = resolveThreads(threads); }

void Simulation::warn(std::string message) {
  if (std::find(warnings_.begin(), warnings_.end(), message) == warnings_.end()) {
    warnings_.push_back(std::move(message));
  }
}

bool Simulation::advanceTo(double end, const std::function<bool()>& keepGoing) {
  return pacer_ ? loadTo(end, keepGoing) : stepTo(end, keepGoing);
}

bool Simulation::stepTo(double end, const std::function<bool()>& keepGoing) {
  while (clock_.time < end) {
    const Step taken = step(end);
    clock_ = {taken.arrival, taken.size, clock_.steps + (taken.isCounted ? 1 : 0)};
    if (!taken.endsFrame && keepGoing && ranks_.any(!keepGoing())) {
      return false;
    }
  }
  return true;
}

Simulation::Step Simulation::planStep(double now, double end) const {
  const StepLimits limits = stepLimits();
  const double longest = typedStep_ > 0 ? typedStep_ : limits.motion;
  // The slack keeps rounding from adding a step when TimeStep divides the frame.
  const double count = std::ceil((end - now) / longest * (1 - 1e-12) - 1e-6);
  if (typedStep_ == 0 && !(limits.motion > leastShareOfStiffnessStep * limits.stiffness) &&
      !(count <= mostStepsForDust)) {
    reportDivergence();
  }
  if (count > mostStepsInFrame) {
    throw Error(std::setprecision(3), "One frame would take ", count, " steps of ", longest,
                ", and the limit is ", mostStepsInFrame, ". Lower FrameInterval, or ",
                typedStep_ > 0 ? "raise TimeStep."
                               : "use a coarser resolution or a softer or denser material.");
  }
  return firstOfEqualSteps(now, end, count);
}

Simulation::Step Simulation::firstOfEqualSteps(double now, double end, double count) {
  if (count <= 1) {
    return {end - now, end, true};
  }
  const double size = (end - now) / count;
  return {size, now + size, false};
}

void Simulation::reportDivergence() const {
  throw Error(std::setprecision(3), "The run diverged at time ", time(), ". ",
              typedStep_ > 0
                  ? text("TimeStep ", typedStep_,
                         " is too long for it: lower TimeStep, or set it to 0 for automatic.")
                  : "Particles are driven far faster than sound in their material: lower the "
                    "loads, Gravity and velocities, or stiffen the material.");
}

double Simulation::fieldAcceleration() const {
  double acceleration = model_.gravity.norm();
  for (const Load& load : model_.loads) {
    acceleration += load.actsOnSurface() ? 0 : load.peakAcceleration();
  }
  return acceleration;
}

void Simulation::noteSupportDisplacements(Frame& frame) const {
  for (std::size_t i = 0; i < model_.supports.size(); ++i) {
    frame.history.push_back(
        {text("Support", i, "Displacement"), model_.supports[i].displacementAt(clock_.time)});
  }
}

// A mesh keeps the pressure of where it started.
void Simulation::addPorePressure(Frame& frame) const {
  const Eigen::Matrix3Xd places =
      frame.positions -
      (frame.cells.size() > 0 ? 1 : 0) * findArray(frame.particleArrays, "Displacement");
  Eigen::MatrixXd pressures(1, places.cols());
  parallelForEach(static_cast<int>(places.cols()), threads_, [&](int i) {
    pressures(i) = std::max(groundwater_->at(places.col(i)).value, 0.0);
  });
  Array effective{"EffectiveStress", findArray(frame.particleArrays, "Stress")};
  for (Array& array : frame.particleArrays) {
    if (array.name == "Stress") {
      array.values.topRows<3>().rowwise() -= pressures.row(0);
    }
  }
  frame.particleArrays.push_back(std::move(effective));
  frame.particleArrays.push_back({"PorePressure", std::move(pressures)});
}

// Those of one name are added up. A name cannot take the place of another column.
void Simulation::addNamedTotals(Frame& frame) const {
  std::map<std::string, Eigen::MatrixXd> totals;
  const auto add = [&](const std::string& name, const char* quantity, const Eigen::MatrixXd& part) {
    if (!name.empty()) {
      totals.try_emplace(name + quantity, 0 * part).first->second += part;
    }
  };
  for (std::size_t i = 0; i < frame.wallForces.size(); ++i) {
    add(model_.walls[i].name, "Force", frame.wallForces[i]);
  }
  const bool hasNames = std::any_of(model_.bodies.begin(), model_.bodies.end(),
                                    [](const Body& body) { return !body.name.empty(); });
  for (const Array& array : frame.particleArrays) {
    if (hasNames && array.name == "Mass") {
      std::vector<double> masses(model_.bodies.size());
      for (Eigen::Index i = 0; i < array.values.cols() - frame.ghostCount; ++i) {
        masses[frame.bodies[i]] += array.values(i);
      }
      ranks_.add(masses.data(), masses.size());
      for (std::size_t body = 0; body < masses.size(); ++body) {
        add(model_.bodies[body].name, "Mass", single(masses[body]));
      }
    }
  }
  for (const Array& array : frame.history) {
    totals.erase(array.name);
  }
  for (auto& [name, total] : totals) {
    frame.history.push_back({name, std::move(total)});
  }
}

Frame Simulation::frame() {
  if (pacer_) {
    pacer_->impose();
  }
  std::vector<Vector3> reactions;
  Frame result = describe(reactions);
  result.time = time();
  result.facetArrays = describeFacets();
  if (groundwater_) {
    addPorePressure(result);
  }
  for (const MovingWall& wall : walls_) {
    result.wallPoses.push_back(wall.pose());
    result.wallsExist.push_back(wall.exists());
  }
  const double firstStep = longestStep();
  const double stepUsed = clock_.steps > 0 || std::isinf(firstStep) ? clock_.lastStep : firstStep;
  std::vector<Array>& history = result.history;
  history.insert(history.begin(), {"Time", single(time())});
  if (pacer_) {
    pacer_->amend(history);
  }
  history.push_back({"TimeStep", single(stepUsed)});
  history.push_back({"Steps", single(static_cast<double>(clock_.steps))});
  for (std::size_t i = 0; i < reactions.size(); ++i) {
    history.push_back({text("Support", i, "Reaction"), reactions[i]});
  }
  for (std::size_t i = 0; i < result.wallForces.size(); ++i) {
    history.push_back({text("Wall", i, "Force"), result.wallForces[i]});
    history.push_back({text("Wall", i, "Displacement"), walls_[i].displacement()});
  }
  addNamedTotals(result);
  if (!result.isFinite(threads_)) {
    reportDivergence();
  }
  return result;
}

}  // namespace pm
