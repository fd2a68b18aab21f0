// The factor of safety by strength reduction (Zienkiewicz, Humpheson and Lewis 1975). With
// associated flow the limit does not depend on the way to it, so the steps may be long.
#include <iomanip>

#include "Core/Implicit/Analysis.h"
#include "Core/Implicit/Increment.h"
#include "Core/Model/Error.h"

namespace pm::statics {
namespace {

constexpr double leastFactor = 0.1;
constexpr double mostFactor = 100;
constexpr double precision = 0.002;

template <int D>
class StrengthReduction final : public Analysis {
 public:
  StrengthReduction(Problem<D>& problem, double expected)
      : problem_(problem),
        soils_(*problem.structure->soils()),
        increment_(problem, false),
        factor_(expected > 0 ? 0.85 * expected : 0.5),
        growth_(expected > 0 ? 0.08 : 0.5) {
    problem.requireSupportOrContact();
    factors = increment_.factors();
  }

 private:
  using Outcome = typename Increment<D>::Outcome;

  struct Balance {
    double factor;
    Eigen::VectorXd displacements;
    Eigen::MatrixXd plasticStrains;
  };

  // The loads come on first, with the soil stronger than it is.
  bool isLoaded() const { return load_ == 1; }
  double nextLoad() const { return std::min(load_ + loadStep_, 1.0); }
  double nextFactor() const { return isLoaded() ? factor_ * (1 + growth_) : factor_; }

  Loading loadingAt(double share) const {
    Loading loading = problem_.loadingAt(1);
    for (double& factor : loading.factors) {
      factor *= share;
    }
    loading.gravity = share;
    return loading;
  }

  Progress iterate(const Clock& clock, double end) override {
    constexpr double tolerance = 1e-5;
    if (!increment_.isUnderWay()) {
      soils_.reduceStrength(nextFactor());
      increment_.forgetTangent();
      increment_.begin({load_, nextLoad(), loadingAt(nextLoad()), problem_.displacements,
                        std::max(problem_.tolerance, tolerance)},
                       false, clock.threads);
    }
    const Outcome outcome = increment_.iterate(clock.threads);
    if (outcome == Outcome::Settled) {
      accept(clock.threads);
    } else if (outcome != Outcome::Going) {
      cutBack();
    }
    if (growth_ > precision && factor_ < mostFactor) {
      return {clock.time};
    }
    finish();
    return {end};
  }

  void accept(int threads) {
    wallForces_ = increment_.wallForces();
    increment_.commit();
    factor_ = nextFactor();
    load_ = nextLoad();
    balances_.push_back(
        {factor_, problem_.displacements,
         findArray(problem_.describe(loadingAt(load_), threads).particleArrays, "PlasticStrain")});
    // Just above lies the factor that failed.
    growth_ /= std::exchange(hasFailed_, false) ? 2 : 1;
  }

  void cutBack() {
    increment_.abandon();
    if (isLoaded()) {
      growth_ /= 2;
      hasFailed_ = true;
    } else if (loadStep_ > 0.3) {
      loadStep_ /= 2;
    } else if (factor_ > leastFactor) {
      factor_ = std::max(factor_ / 2, leastFactor);
    } else {
      throw Error(
          "The model does not stand even with ", 1 / leastFactor, " times its strength. ",
          "Check Cohesion, FrictionAngle and the loads, and that supports hold the ground.");
    }
  }

  // The mechanism is what the last percent of the reduction adds.
  void finish() {
    soils_.reduceStrength(factor_);
    const auto before = std::find_if(balances_.rbegin(), balances_.rend() - 1,
                                     [&](auto& own) { return own.factor < 0.99 * factor_; });
    const auto scaled = [](const Eigen::MatrixXd& values) -> Eigen::MatrixXd {
      return values / std::max(values.colwise().norm().maxCoeff(), 1e-300);
    };
    const Points moved =
        problem_.assembly.displacementsOfNodes(problem_.displacements - before->displacements);
    mechanism_ = scaled(Eigen::Matrix3Xd::Map(moved.front().data(), 3, mechanism_.cols()));
    slip_ = scaled((balances_.back().plasticStrains - before->plasticStrains).cwiseMax(0));
    balances_.clear();
    if (factor_ >= mostFactor) {
      warnings.push_back(text("The ground still stands with its strength divided by ", mostFactor,
                              ", so FactorOfSafety is only a lower bound. Check Gravity and the ",
                              "loads."));
    }
  }

  Frame describe(const Clock& clock) override {
    problem_.moveWalls(load_);
    Frame frame = problem_.describe(loadingAt(load_), clock.threads);
    frame.particleArrays.push_back({"Mechanism", mechanism_});
    frame.particleArrays.push_back({"Slip", slip_});
    frame.history.push_back({"FactorOfSafety", single(load_ * factor_)});
    frame.history.push_back({"DavisFactorOfSafety", single(load_ * soils_.factorByDavis(factor_))});
    if (problem_.structure->canTouch()) {
      increment_.contacts().describe(frame);
    }
    frame.wallForces = wallForces_;
    return frame;
  }

  void transferState(const Archive& archive) override {
    increment_.transferState(archive);
    const Table reduction = archive.shared("Reduction");
    reduction("Load", load_);
    reduction("LoadStep", loadStep_);
    reduction("Factor", factor_);
    reduction("Growth", growth_);
    archive.rows("Mechanism").fixed("Motion", mechanism_);
    archive.rows("Slip").fixed("Strain", slip_);
    archive.shared("Walls").fixed("Force", wallForces_);
    requireFit(factor_ > 0 && loadStep_ > 0 && growth_ > 0);
    soils_.reduceStrength(factor_);
    balances_.clear();
    hasFailed_ = false;
  }

  Problem<D>& problem_;
  Soils& soils_;
  Increment<D> increment_;
  std::vector<Balance> balances_;
  bool hasFailed_ = false;

  double load_ = 0;
  double loadStep_ = 1;
  double factor_;
  double growth_;
  Eigen::MatrixXd mechanism_ = Eigen::MatrixXd::Zero(3, problem_.structure->nodes().count());
  Eigen::MatrixXd slip_ = mechanism_.topRows(1);
  std::vector<Vector3> wallForces_ =
      std::vector<Vector3>(problem_.model.walls.size(), Vector3::Zero());
};

}  // namespace

template <int D>
std::unique_ptr<Analysis> strengthReduction(Problem<D>& problem, double expected) {
  return std::make_unique<StrengthReduction<D>>(problem, expected);
}

template std::unique_ptr<Analysis> strengthReduction(Problem<2>&, double);
template std::unique_ptr<Analysis> strengthReduction(Problem<3>&, double);

}  // namespace pm::statics
