#include <iomanip>
#include <utility>

#include "Core/Implicit/Analysis.h"
#include "Core/Implicit/Increment.h"
#include "Core/Implicit/Knots.h"
#include "Core/Model/Error.h"

namespace pm::statics {
namespace {

template <int D>
class LoadPath final : public Analysis {
 public:
  explicit LoadPath(Problem<D>& problem)
      : problem_(problem),
        model_(problem.model),
        increment_(problem, false),
        knots_(knotsOf(model_)) {
    problem.requireSupportOrContact();
    factors = increment_.factors();
  }

 private:
  using Outcome = typename Increment<D>::Outcome;

  // A stretch of the load factor, over which all loads change linearly. Those that start with a
  // jump rise over the first.
  struct Leg {
    double start;
    double end;
    double done = 0;  // These two are shares of it.
    double stride = 1;
    bool hasFailed = false;

    double timeAt(double share) const { return share < 1 ? start + share * (end - start) : end; }
    double next() const { return done + 1.3 * stride < 1 ? done + stride : 1; }
    // A limit load is found to a thousandth.
    bool canBeCut() const {
      return next() - done > std::clamp(1e-3 * timeAt(done) / (end - start), 1e-5, 0.02);
    }
  };

  Loading loadingAt(double share) const {
    Loading loading = problem_.loadingAt(leg_->end);
    const Loading first = problem_.loadingAt(leg_->start);
    for (std::size_t i = 0; i < first.factors.size(); ++i) {
      loading.factors[i] =
          share * loading.factors[i] + (leg_->start > 0 ? (1 - share) * first.factors[i] : 0);
    }
    loading.gravity = problem_.loadingAt(leg_->timeAt(share)).gravity;
    return loading;
  }

  // How far each load, support and wall has come.
  Eigen::VectorXd driveAt(double share) const {
    const double time = leg_->timeAt(share);
    const Loading loading = loadingAt(share);
    std::vector<double> drive = loading.factors;
    drive.push_back(model_.gravity.isZero(0) ? 0 : loading.gravity);
    for (const Support& support : model_.supports) {
      drive.push_back(support.displacement.isZero(0) ? 0 : support.schedule.factor(time));
    }
    for (const Wall& wall : model_.walls) {
      drive.push_back(wall.moves() ? wall.schedule.integral(time) : 0);
    }
    return Eigen::VectorXd::Map(drive.data(), static_cast<Eigen::Index>(drive.size()));
  }

  void beginIncrement(bool isPatient, int threads) {
    const double end = leg_->timeAt(leg_->next());
    Eigen::VectorXd guess = problem_.displacements;
    double repeated = 0;
    const Eigen::VectorXd drive = driveAt(leg_->next()) - driveAt(leg_->done);
    if (lastDrive_.size() == drive.size() && !lastDrive_.isZero(0)) {
      const double ratio = drive.dot(lastDrive_) / lastDrive_.squaredNorm();
      // Where a load turns back, the body unloads elastically, and the last change tells nothing.
      if (ratio > 0 && ratio < 4 && (drive - ratio * lastDrive_).norm() < 1e-3 * drive.norm()) {
        repeated = ratio;
        guess = (problem_.assembly.free().array() > 0)
                    .select(guess + ratio * problem_.lastChange, problem_.goalAt(end));
      }
    }
    // Only new factors show whether the state is stable.
    increment_.forgetTangent();
    increment_.begin({leg_->timeAt(leg_->done), end, loadingAt(leg_->next()), std::move(guess),
                      problem_.tolerance, isPatient, repeated},
                     false, threads);
    isPatient_ = isPatient;
    beganApart_ = !increment_.contacts().touched();
  }

  Progress iterate(const Clock& clock, double end) override {
    if (hasCollapsed_) {
      return {end, false};
    }
    if (!leg_) {
      const auto knot = std::upper_bound(knots_.begin(), knots_.end(), clock.time * (1 + 1e-9));
      leg_ = Leg{clock.time, knot != knots_.end() && *knot < end * (1 - 1e-9) ? *knot : end};
      leg_->stride = std::min(stride_ / (leg_->end - leg_->start), 1.0);
    }
    if (!increment_.isUnderWay()) {
      beginIncrement(false, clock.threads);
    }
    const Outcome outcome = increment_.iterate(clock.threads);
    if (outcome == Outcome::Settled) {
      accept();
    } else if (outcome != Outcome::Going) {
      cutBack(outcome, clock.threads);
    }
    if (leg_->done < 1 && !hasCollapsed_) {
      return {clock.time};
    }
    const Leg leg = *std::exchange(leg_, std::nullopt);
    stride_ = leg.stride < 1 ? leg.stride * (leg.end - leg.start) : 1e30;
    return {hasCollapsed_ ? end : leg.end};
  }

  void accept() {
    constexpr int fewIterations = 8;
    const bool wasEasy = increment_.search().iterations() <= fewIterations;
    wallForces_ = increment_.wallForces();
    increment_.commit();
    lastDrive_ = driveAt(leg_->next()) - driveAt(leg_->done);
    if (isPatient_ || (beganApart_ && increment_.contacts().touched())) {
      lastDrive_.setZero();  // A snap, or the closing of a gap, does not go on.
    }
    leg_->done = leg_->next();
    reached_ = leg_->timeAt(leg_->done);
    loading_ = loadingAt(leg_->done);
    leg_->stride *= !std::exchange(leg_->hasFailed, false) && wasEasy ? 2 : 1;
  }

  bool hasForces() const { return !model_.loads.empty() || !model_.gravity.isZero(0); }

  void cutBack(Outcome outcome, int threads) {
    const Structure& structure = *problem_.structure;
    const auto* loose = increment_.loosePart();
    const bool touches = increment_.contacts().touch();
    const bool isFree =
        loose != nullptr && (outcome == Outcome::RanAway || !touches ||
                             (outcome == Outcome::Distorted && !structure.hasYielded()));
    increment_.abandon();
    if (leg_->canBeCut()) {
      leg_->stride = (leg_->next() - leg_->done) / (reached_ > 0 ? 2 : 4);
      leg_->hasFailed = true;
    } else if (isFree) {
      throw Error(std::setprecision(4), "At load factor ", reached_,
                  " contact and friction do not ", "hold against the loads. ",
                  problem_.faultOf(*loose));
    } else if (structure.hasHistory() && hasForces() &&
               (outcome == Outcome::Distorted || !touches)) {
      hasCollapsed_ = true;
    } else if (!isPatient_) {
      beginIncrement(true, threads);
    } else if (touches) {
      throw Error(std::setprecision(4), "Contact does not settle beyond load factor ", reached_,
                  ". Lower Friction, round off the edges that press, or set Analysis to Dynamic.");
    } else {
      throw Error(std::setprecision(4), "No equilibrium was found beyond load factor ", reached_,
                  ": the body may be collapsing, or its elements be crushed. Lower the loads or "
                  "displacements, or use MPM Solver with Analysis Quasi-static.");
    }
  }

  Frame describe(const Clock& clock) override {
    problem_.moveWalls(reached_);
    Frame frame = problem_.describe(loading_, clock.threads);
    frame.history.push_back({"Residual", single(problem_.residual)});
    if (problem_.structure->hasHistory()) {
      frame.history.push_back({"LoadFactor", single(reached_)});
    }
    if (problem_.structure->canTouch()) {
      increment_.contacts().describe(frame);
    }
    frame.wallForces = wallForces_;
    if (hasCollapsed_) {
      frame.failure = text(std::setprecision(4), "The model collapses at load factor ", reached_,
                           ", which is its limit load. Later frames show that state, and History ",
                           "gives it as LoadFactor. Lower the loads, or to follow the collapse, ",
                           "move a support or a wall in their place.");
    }
    return frame;
  }

  void transferState(const Archive& archive) override {
    increment_.transferState(archive);
    leg_.reset();
    if (archive.lacks("LoadPath")) {
      archive.shared("Clock")("Time", reached_);
      loading_ = problem_.loadingAt(reached_);
      lastDrive_.resize(0);
      return;
    }
    const Table path = archive.shared("LoadPath");
    path("Reached", reached_);
    path("Stride", stride_);
    path("HasCollapsed", hasCollapsed_);
    path("Gravity", loading_.gravity);
    archive.shared("Loading").fixed("Factor", loading_.factors);
    archive.shared("LastDrive").matrix("Change", lastDrive_);
    archive.shared("Walls").fixed("Force", wallForces_);
    requireFit(stride_ > 0);
  }

  Problem<D>& problem_;
  const Model& model_;
  Increment<D> increment_;
  std::vector<double> knots_;
  std::optional<Leg> leg_;
  bool isPatient_ = false;
  bool beganApart_ = false;

  double reached_ = 0;
  double stride_ = 1e30;
  bool hasCollapsed_ = false;
  Loading loading_{std::vector<double>(model_.loads.size())};
  Eigen::VectorXd lastDrive_;
  std::vector<Vector3> wallForces_ = problem_.firstWallForces();
};

}  // namespace

template <int D>
std::unique_ptr<Analysis> loadPath(Problem<D>& problem) {
  return std::make_unique<LoadPath<D>>(problem);
}

template std::unique_ptr<Analysis> loadPath(Problem<2>&);
template std::unique_ptr<Analysis> loadPath(Problem<3>&);

}  // namespace pm::statics
