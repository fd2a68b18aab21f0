#include "Core/MPM/MaterialPoints.h"

#include "Core/Model/Error.h"

namespace pm::mpm {

MaterialPoints::MaterialPoints(Integrator& integrator, const Settings& settings,
                               const KernelTable& kernels, Scene& scene, const StepRule& rule,
                               int threads)
    : integrator_(integrator),
      scene_(scene),
      walls_(integrator.walls(), scene.wallFacets, scene.space),
      grid_(scene.space.layout),
      transfers_(integrator.model(), settings, kernels, scene, grid_, walls_,
                 integrator.groundwater()),
      gridStep_(integrator.model(), settings.semiImplicit, kernels, scene, grid_, walls_,
                transfers_),
      steps_(cpuSteps(scene.space.layout, transfers_, gridStep_, walls_)),
      rule_(rule),
      wallForces_(integrator.model().walls.size(), Vector3::Zero()),
      facetImpulses_(kernels, scene.space, grid_, walls_),
      reactions_(integrator.model().supports.size(), Vector3::Zero()),
      isImplicit_(settings.semiImplicit) {
  const bool hasRigidBodies = !scene.rigidBodies.isEmpty();
  sort(0, 0, threads);
  extremes_ = steps_->transfer({}, {}, 0, team(threads));
  rule_.restSignalSpeed = extremes_.signalSpeed;
  rule_.wallSpeed = walls_.topSpeed();
  // The prototypes of copies have now told the speed of their sound.
  if (scene.isOpen()) {
    flow_.emplace(integrator, settings, scene).begin(threads);
    sort(0, 0, threads);
    const Extremes present = steps_->transfer({}, {}, 0, team(threads));
    rule_.restSignalSpeed = std::max<double>(rule_.restSignalSpeed, present.signalSpeed);
    extremes_ = std::isfinite(extremes_.squaredSpeed) ? present : extremes_;
  }
  if (settings.device != nullptr) {
    steps_ = deviceSteps(integrator.model(), settings, scene, grid_, walls_, gridStep_);
  } else if (!integrator.walls().empty() && settings.settling == Settling::No) {
    tractions_.emplace(integrator.model(), integrator.walls(),
                       WallImpulses::spacing * scene.space.cellSize);
  }
  if (!(std::isfinite(extremes_.squaredSpeed) && (rule_.restSignalSpeed > 0 || hasRigidBodies))) {
    throw Error("The speeds of this model, in cells, are out of range for single precision. ",
                "Check the units of the moduli, Density, velocities and CellSize.");
  }
}

double MaterialPoints::stableStep() const {
  Extremes found = extremes_;
  if (flow_) {
    found.squaredSpeed =
        std::max(found.squaredSpeed, static_cast<float>(std::pow(flow_->topSpeed(), 2)));
  }
  return rule_.limit(found);
}

void MaterialPoints::begin(const Stride& stride) {
  if (stride.startsFrame) {
    frameStart_ = stride.start;
    wallImpulses_.assign(wallForces_.size(), Vector3::Zero());
    scene_.divideAtFolds(team(stride.threads));
    sort(stride.start, stride.number, stride.threads);
    extremes_ = steps_->transfer({}, stride.size, stride.start, team(stride.threads));
  }
  if (steps_->canRunAhead()) {
    runAhead(stride);
  }
}

void MaterialPoints::runAhead(const Stride& first) {
  integrator_.runAhead(
      first,
      [&](const Stride& stride, const PlannedStep& next) {
        if (isSortingDue(stride)) {
          return false;
        }
        steps_->addToBurst(stride, next);
        return true;
      },
      [&] {
        return steps_->takeBurst({rule_, extremes_, mostStray(), sorted_.travelLeft});
      });
}

void MaterialPoints::kickAndDrift(const Stride& stride) {
  Stride onTeam = stride;
  onTeam.threads = team(stride.threads);
  isFlowDue_ = flow_ && flow_->plan(stride, std::sqrt(extremes_.squaredSpeed));
  const GridStep::Outcome outcome = updateGrid(onTeam);
  if (!outcome.isSolved) {
    integrator_.warn(
        "A semi-implicit step did not converge, so the run may be wrong. Lower TimeStep.");
  }
  gatherWaits_ = !stride.endsFrame && !isFlowDue_ &&
                 (sortingHolds(stride, outcome.fastest) || steps_->isAhead());
  if (!gatherWaits_) {
    gather(stride, {});
    if (tractions_) {
      facetImpulses_.addTo(*tractions_, scene_.store, onTeam.threads);
    }
    steps_->collectImpulses(wallImpulses_);
  }
}

GridStep::Outcome MaterialPoints::updateGrid(const Stride& stride) {
  if (flow_ && grid_.blockCount() == 0 && !scene_.globalIds.ranks().areSeveral()) {
    reactions_.assign(reactions_.size(), Vector3::Zero());
    return {0, true};
  }
  if (!tractions_ ||
      (stride.number - sorted_.stepNumber) % WallImpulses::stepsBetweenSamples != 0) {
    return steps_->updateGrid(stride, reactions_);
  }
  // An implicit step uses up the tiles, and an explicit one first fetches those of other ranks.
  const Vector3 fall = integrator_.model().gravity * stride.size / scene_.space.cellSize;
  if (isImplicit_) {
    facetImpulses_.noteFreeMotion(fall, stride.threads);
  }
  const GridStep::Outcome outcome = steps_->updateGrid(stride, reactions_);
  if (!isImplicit_) {
    facetImpulses_.noteFreeMotion(fall, stride.threads);
  }
  facetImpulses_.noteLosses(stride.threads);
  return outcome;
}

void MaterialPoints::insertAndRemove(const Stride& stride) {
  if (isFlowDue_) {
    flow_->apply(stride, team(stride.threads));
  }
}

void MaterialPoints::exchange(const Stride& stride) {
  if (!gatherWaits_ && !stride.endsFrame) {
    scene_.divideAtFolds(team(stride.threads));
    sort(stride.arrival, stride.number + 1, stride.threads);
  }
}

void MaterialPoints::addForces(const Stride& stride) {
  if (gatherWaits_) {
    gather(stride, integrator_.planNext(stride));
  } else if (!stride.endsFrame) {
    extremes_ =
        steps_->transfer({}, integrator_.planNext(stride), stride.arrival, team(stride.threads));
  }
}

void MaterialPoints::finish(const Stride& stride) {
  if (stride.endsFrame) {
    for (std::size_t wall = 0; wall < wallForces_.size(); ++wall) {
      wallForces_[wall] = wallImpulses_[wall] / (stride.arrival - frameStart_);
    }
    if (tractions_) {
      tractions_->finish(stride.arrival - frameStart_);
    }
    steps_->fetch(team(stride.threads));
  }
}

void MaterialPoints::transferState(const Archive& archive) {
  const Table step = archive.shared("Step");
  step("SquaredSpeed", extremes_.squaredSpeed);
  step("SignalSpeed", extremes_.signalSpeed);
  step("Stray", extremes_.stray);
  archive.totals("Walls").fixed("Force", wallForces_);
  archive.totals("Supports").fixed("Reaction", reactions_);
  if (tractions_) {
    tractions_->transferState(archive);
  }
  if (flow_) {
    flow_->transferState(archive);
  }
  if (archive.isReading()) {
    steps_->discard();
  }
}

void MaterialPoints::scaleVelocities(double factor) {
  const Layout layout = scene_.space.layout;
  for (int row = layout.velocityRow(); row < layout.massRow(); ++row) {
    Eigen::ArrayXf::Map(scene_.store.rows()[row], scene_.store.slotCount()) *=
        static_cast<float>(factor);
  }
  scene_.rigidBodies.scaleVelocities(factor);
  steps_->discard();
}

int MaterialPoints::team(int threads) const {
  constexpr int leastParticlesForThread = 1500;
  const GlobalIds& ids = scene_.globalIds;
  const int count = flow_ ? scene_.store.slotCount() : ids.total() / ids.ranks().count();
  return std::min(threads, count / leastParticlesForThread);
}

void MaterialPoints::sort(double time, std::int64_t stepNumber, int threads) {
  sorted_ = {time, stepNumber, steps_->sort(time, team(threads))};
  if (tractions_) {
    facetImpulses_.reset();
  }
}

double MaterialPoints::mostStray() const {
  constexpr double allowanceForWalls = 0.1;
  return scene_.space.layout.reach(scene_.space.spline) - allowanceForWalls;
}

bool MaterialPoints::isSortingDue(const Stride& stride) const {
  constexpr int mostStepsBeforePiecesPart = 50;
  return !(rule_.wallSpeed * (stride.arrival - sorted_.time) < WallPlacing::mostTravel) ||
         (scene_.canBreak() && stride.number - sorted_.stepNumber >= mostStepsBeforePiecesPart);
}

bool MaterialPoints::sortingHolds(const Stride& stride, double gridSpeed) {
  const double travel = (gridSpeed + rule_.wallSpeed) * stride.size;
  sorted_.travelLeft -= travel;
  return extremes_.stray + travel < mostStray() && !(sorted_.travelLeft < 0) &&
         !isSortingDue(stride);
}

void MaterialPoints::gather(const Stride& stride, std::optional<double> scatterStep) {
  extremes_ = steps_->transfer(stride.size, scatterStep, stride.arrival, team(stride.threads));
  if (!(rule_.topSpeed(extremes_) * stride.size < 1)) {
    throw Divergence();
  }
}

}  // namespace pm::mpm
