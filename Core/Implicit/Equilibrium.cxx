#include <iomanip>

#include "Core/Implicit/Analysis.h"
#include "Core/Model/Error.h"

namespace pm::statics {
namespace {

// While a load step adds less strain or rotation than this, the next is much like it.
constexpr double nearlyLinear = 0.02;

template <int D>
class Equilibrium final : public Analysis {
 public:
  explicit Equilibrium(Problem<D>& problem)
      : problem_(problem), assembly_(problem.assembly), isLinear_(problem.structure->isLinear()) {
    problem.requireSupport();
    if (problem.structure->isNearlyIncompressible()) {
      factors = problem.factorsWithin(HUGE_VAL);
    }
  }

 private:
  using Outcome = typename Newton<D>::Outcome;

  Outcome searchAt(double factor, int threads) {
    return search_->iterate(problem_.loadsOf(problem_.loadingAt(factor)), threads);
  }

  bool hasProportionalLoads() const {
    const auto& loads = problem_.model.loads;
    const auto& supports = problem_.model.supports;
    return std::none_of(loads.begin(), loads.end(),
                        [](auto& load) { return load.schedule.isGiven(); }) &&
           std::all_of(supports.begin(), supports.end(), [](const Support& support) {
             return support.displacement.isZero(0) ||
                    (support.schedule.factor(1) == 1 && support.schedule.steepest() == 1);
           });
  }

  // One iteration towards the state under the full load. A structure that is nearly linear and
  // stable there is so on the way, and one tangent then serves all load steps.
  void lookAhead(int threads) {
    constexpr int mostIterations = 6;
    if (!search_) {
      search_.emplace(assembly_, isLinear_, assembly_.evaluate(0 * assembly_.free(), threads),
                      problem_.goalAt(1), problem_.tolerance, 0, nullptr, Method{factors});
      iterationsAhead_ = 0;
    }
    const Outcome outcome = searchAt(1, threads);
    looksAhead_ = outcome != Outcome::Lost && search_->stableTangent() &&
                  ++iterationsAhead_ <= mostIterations &&
                  (isLinear_ || assembly_.steepness(search_->state().displacements) < nearlyLinear);
    if (looksAhead_ && outcome == Outcome::Settled) {
      fullDisplacements_ = search_->state().displacements;
      fullTangent_ = search_->stableTangent();
    }
    if (!looksAhead_ || fullTangent_) {
      search_.reset();
    }
  }

  Progress iterate(const Clock& clock, double end) override {
    if (end > 1 || (clock.time == 0 && end == 1)) {
      looksAhead_ = false;
      fullTangent_.reset();
    }
    if (looksAhead_ && !fullTangent_) {
      lookAhead(clock.threads);
      return {clock.time, false};
    }
    if (!search_) {
      beginSearch(clock, end);
    }
    const Outcome outcome = searchAt(end, clock.threads);
    if (looksAhead_ && search_->stableTangent() != fullTangent_) {
      looksAhead_ = false;
      fullTangent_.reset();
    }
    if (outcome == Outcome::Lost) {
      throw Error(std::setprecision(3), "No equilibrium was found at load factor ", end,
                  ": the body may be collapsing, or be crushed or torn. Lower the loads, stiffen "
                  "the material, or raise LoadSteps.");
    }
    if (outcome == Outcome::Going) {
      return {clock.time};
    }
    problem_.settle(*search_, problem_.loadingAt(end));
    search_.reset();
    return {end};
  }

  // The cubic through no load, the last two states and the full load.
  Eigen::VectorXd interpolatedAt(const Clock& clock, double factor) const {
    const auto bowOf = [&](const Eigen::VectorXd& displacements, double at) -> Eigen::VectorXd {
      return (displacements - at * fullDisplacements_) / (at * (1 - at));
    };
    const Eigen::VectorXd& last = problem_.displacements;
    Eigen::VectorXd bow = clock.time > 0 ? bowOf(last, clock.time) : 0 * last;
    if (const double before = clock.time - clock.lastStep; before > clock.lastStep / 2) {
      bow += (factor - clock.time) / clock.lastStep *
             (bow - bowOf(last - problem_.lastChange, before));
    }
    return factor * (fullDisplacements_ + (1 - factor) * bow);
  }

  void beginSearch(const Clock& clock, double end) {
    const Eigen::VectorXd goal = problem_.goalAt(end);
    Eigen::VectorXd guess = problem_.displacements;
    if (looksAhead_) {
      guess = (assembly_.free().array() > 0).select(interpolatedAt(clock, end), goal);
    } else if (clock.lastStep > 0 &&
               (isLinear_ || assembly_.steepness(problem_.lastChange) < nearlyLinear)) {
      guess += (end - clock.time) / clock.lastStep * problem_.lastChange;
    }
    search_.emplace(assembly_, isLinear_, assembly_.evaluate(guess, clock.threads), goal,
                    problem_.tolerance, problem_.forceScale, looksAhead_ ? fullTangent_ : nullptr,
                    Method{factors});
  }

  Frame describe(const Clock& clock) override {
    Frame frame = problem_.describe(problem_.loadingAt(clock.time), clock.threads);
    frame.history.push_back({"Residual", single(problem_.residual)});
    return frame;
  }

  void transferState(const Archive& archive) override {
    archive.shared("Newton")("LooksAhead", looksAhead_, 0);
    if (!looksAhead_) {
      fullTangent_.reset();
    }
    search_.reset();
  }

  Problem<D>& problem_;
  Assembly<D>& assembly_;
  bool isLinear_;
  std::optional<Newton<D>> search_;

  bool looksAhead_ = hasProportionalLoads();
  int iterationsAhead_ = 0;
  Eigen::VectorXd fullDisplacements_;
  std::shared_ptr<Stiffness<D>> fullTangent_;
};

}  // namespace

template <int D>
std::unique_ptr<Analysis> elasticEquilibrium(Problem<D>& problem) {
  return std::make_unique<Equilibrium<D>>(problem);
}

template std::unique_ptr<Analysis> elasticEquilibrium(Problem<2>&);
template std::unique_ptr<Analysis> elasticEquilibrium(Problem<3>&);

}  // namespace pm::statics
