#include "Core/Implicit/Newton.h"

#include <limits>

namespace pm::statics {
namespace {

constexpr int mostUphillSteps = 5;
constexpr int mostSaddles = 3;

// The largest strain or rotation that one step may add.
constexpr double fullReach = 0.5;

}  // namespace

template <int D>
Newton<D>::Newton(Assembly<D>& assembly, bool isLinear, State start, Eigen::VectorXd goal,
                  double tolerance, double forceScale, std::shared_ptr<Stiffness<D>> known,
                  Method method)
    : assembly_(assembly),
      method_(std::move(method)),
      isLinear_(isLinear),
      goal_(std::move(goal)),
      tolerance_(tolerance),
      forceScale_(forceScale),
      current_(std::move(start)),
      lowest_(current_),
      stiffness_(std::move(known)),
      reach_(isLinear ? std::numeric_limits<double>::infinity() : fullReach) {}

// The force that the last digit of the displacements is worth. No residual can be far below it.
template <int D>
double Newton<D>::rounding() const {
  return std::numeric_limits<double>::epsilon() *
         stiffness_->scales().cwiseProduct(current_.displacements).norm();
}

// A tangent costs more than a solve. It serves again while the state has hardly moved from it, and
// the search is closing in fast.
template <int D>
bool Newton<D>::keepsTangent(double unbalanced) const {
  if (stiffness_ && tangentPlace_.size() == 0) {
    return unbalanced < 0.2 * lastUnbalanced_;
  }
  return stiffness_ && shift_ == 0 && unbalanced < 0.01 * lastUnbalanced_ &&
         (current_.displacements - tangentPlace_).norm() < 0.01 * current_.displacements.norm();
}

template <int D>
typename Newton<D>::Outcome Newton<D>::iterate(const Loads& applied, int threads) {
  const Eigen::VectorXd& free = assembly_.free();
  const Eigen::VectorXd loads = applied.forcesAt(current_.displacements);
  const Eigen::VectorXd gap = (free.array() > 0).select(0, goal_ - current_.displacements);
  const Eigen::VectorXd unbalanced = free.cwiseProduct(loads - current_.forces);
  const double scale = std::max({forceScale_, loads.norm(), (current_.forces + unbalanced).norm()});
  const double allowed = std::max(tolerance_ * scale, stiffness_ ? rounding() : 0);

  // Even a state that balances needs its tangent once, to show that it is stable.
  if (stiffness_ && gap.isZero(0) && unbalanced.norm() <= allowed) {
    if (leaveSaddle(threads)) {
      return Outcome::Going;
    }
    residual_ = unbalanced.isZero(0) ? 0 : unbalanced.norm() / std::max(scale, 1e3 * rounding());
    forceScale_ = scale;
    return Outcome::Settled;
  }
  if (++iterations_ > method_.mostIterations || reach_ < 1e-9 ||
      !std::isfinite(scale + unbalanced.norm())) {
    return Outcome::Lost;
  }
  const double reduction = isLinear_ ? 1e-12 : method_.searchesLine ? 3e-3 : 1e-4;
  std::optional<Eigen::VectorXd> direction;
  if (gap.isZero(0) && keepsTangent(unbalanced.norm())) {
    direction = stiffness_->solveWhole(unbalanced, reduction, allowed / 2);
  }
  lastUnbalanced_ = unbalanced.norm();
  if (!direction) {
    tangentPlace_ = current_.displacements;
    stiffness_.reset();
    stiffness_ = std::make_shared<Stiffness<D>>(assembly_, tangentPlace_, gap, threads,
                                                applied.stiffnessAt(tangentPlace_));
    direction =
        solve(unbalanced - free.cwiseProduct(stiffness_->heldForces()), reduction, allowed / 2);
  }
  if (!direction || !direction->allFinite()) {
    return Outcome::Lost;
  }
  const auto step = method_.searchesLine ? &Newton::searchLine : &Newton::move;
  (this->*step)(free.cwiseProduct(*direction) + gap, loads, !gap.isZero(0), threads);
  return Outcome::Going;
}

template <int D>
std::optional<Eigen::VectorXd> Newton<D>::solve(const Eigen::VectorXd& forces, double reduction,
                                                double target) {
  if (method_.searchesLine && method_.factors && method_.factors->iterationsWorthTrying() > 0 &&
      shift_ == 0) {
    stiffness_->borrow(method_.leastShift, method_.factors);
    if (auto direction = stiffness_->solveWhole(forces, reduction, target)) {
      return direction;
    }
  }
  const double firstShift = std::max(lastShift_ / 10, 1e-13);
  for (shift_ = 0; shift_ < 1e3; shift_ = shift_ == 0 ? firstShift : 10 * shift_) {
    if (stiffness_->prepare(shift_ + method_.leastShift, method_.factors)) {
      if (auto direction = stiffness_->solveWhole(forces, reduction, target)) {
        lastShift_ = shift_ > 0 ? shift_ : lastShift_;
        return direction;
      }
    }
  }
  return std::nullopt;
}

template <int D>
void Newton<D>::move(const Eigen::VectorXd& direction, const Eigen::VectorXd& loads,
                     bool movesSupports, int threads) {
  const double steepness = assembly_.steepness(direction);
  const double share = steepness > reach_ ? reach_ / steepness : 1;
  Eigen::VectorXd moved = current_.displacements + share * direction;
  if (share == 1) {
    moved = (assembly_.free().array() > 0).select(moved, goal_);
  }
  State trial = assembly_.evaluate(std::move(moved), threads);
  if (!std::isfinite(trial.energy)) {
    reach_ = share * steepness / 4;
    return;
  }
  const double rise =
      trial.energy - lowest_.energy - loads.dot(trial.displacements - lowest_.displacements);
  const double noise = 1e-10 * std::abs(lowest_.energy);
  if (movesSupports || isLinear_ || rise <= noise) {
    // Across a yield point, steps can go to and fro between the same two states.
    const bool hasComeBack = uphillSteps_ > 0 && std::abs(rise) <= noise;
    current_ = lowest_ = std::move(trial);
    reach_ = isLinear_     ? reach_
             : hasComeBack ? firstUphillReach_ / 4
                           : std::min(2 * reach_, fullReach);
    uphillSteps_ = 0;
  } else if (uphillSteps_ < mostUphillSteps) {
    current_ = std::move(trial);
    firstUphillReach_ = uphillSteps_++ == 0 ? share * steepness : firstUphillReach_;
  } else {
    current_ = lowest_;
    reach_ = firstUphillReach_ / 4;
    uphillSteps_ = 0;
  }
}

template <int D>
void Newton<D>::searchLine(const Eigen::VectorXd& direction, const Eigen::VectorXd& loads,
                           bool movesSupports, int threads) {
  constexpr int mostTrials = 50;
  constexpr double enough = 0.6;
  const auto workIn = [&](const State& state) { return direction.dot(loads - state.forces); };
  const double first = workIn(current_);
  double share = std::min({1.0, reach_ / assembly_.steepness(direction),
                           method_.longestMove / direction.lpNorm<Eigen::Infinity>()});
  std::pair<double, double> low = {0, first};
  std::optional<std::pair<double, double>> high;
  for (int trials = 1; trials <= mostTrials; ++trials) {
    Eigen::VectorXd moved = current_.displacements + share * direction;
    if (share == 1) {
      moved = (assembly_.free().array() > 0).select(moved, goal_);
    }
    State trial = assembly_.evaluate(std::move(moved), threads);
    const double work = std::isfinite(trial.energy) ? workIn(trial) : -HUGE_VAL;
    const bool isPast = !(work >= -enough * first);
    if (std::isfinite(work) && (movesSupports || trials == mostTrials || !(first > 0) ||
                                (!isPast && (!high || work <= enough * first)))) {
      current_ = std::move(trial);
      return;
    }
    (isPast ? high.emplace() : low) = {share, work};
    // Behind a kink the secant would creep up on it, so every other trial halves the range.
    const double secant = low.second / (low.second - high->second);
    share =
        low.first + (high->first - low.first) *
                        (trials % 2 == 0 && !isPast ? 0.5 : std::fmin(std::fmax(secant, 0.1), 0.9));
  }
  reach_ = 0;
}

// A perfect column balances past its buckling load. This tips it along its weakest mode.
template <int D>
bool Newton<D>::leaveSaddle(int threads) {
  if (shift_ == 0 || !method_.leavesSaddles || saddles_++ == mostSaddles) {
    return false;
  }
  const Eigen::VectorXd scales = stiffness_->scales().cwiseProduct(assembly_.free());
  Eigen::VectorXd mode = scatteredVector(scales.size());
  for (int round = 0; round < 12; ++round) {
    mode = stiffness_->solve(scales.cwiseProduct(mode), 1e-4)
               .value_or(mode)
               .cwiseProduct(assembly_.free())
               .normalized();
  }
  if (!(stiffness_->curvature(mode) < -1e-14 * mode.dot(scales.cwiseProduct(mode)))) {
    return false;
  }
  current_ = lowest_ =
      assembly_.evaluate(current_.displacements + 0.01 / assembly_.steepness(mode) * mode, threads);
  uphillSteps_ = 0;
  return true;
}

template class Newton<2>;
template class Newton<3>;

}  // namespace pm::statics
