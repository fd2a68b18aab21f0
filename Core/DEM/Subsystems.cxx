#include "Core/DEM/Subsystems.h"

#include "Core/Model/Error.h"

namespace pm::dem {
namespace {

// Each of these costs new lists of neighbours.
constexpr int stepsBetweenInsertions = 32;
constexpr int stepsBetweenRemovals = 16;
constexpr int stepsBetweenNewCracks = 16;

bool isDue(const Stride& stride, int interval) {
  return stride.endsFrame || stride.number % interval == 0;
}

bool inserts(const ParticleSet& particles, const Stride& stride) {
  const std::vector<Inserter>& inserters = particles.inserters();
  return isDue(stride, stepsBetweenInsertions) &&
         std::any_of(inserters.begin(), inserters.end(),
                     [&](const Inserter& one) { return one.waiting(stride.arrival) > 0; });
}

}  // namespace

void LatticeMotion::kickAndDrift(const Stride& stride) {
  const Lattices& lattices = *system_.particles.lattices;
  system_.steps->advanceLattices(stride, system_.canTouch(), system_.work);
  // Below the stable step any speed is sound: it may be that of a whole body in flight.
  const double travel = lattices.largestSpeed() * stride.size;
  if (!(travel / lattices.shortestBond() < (stride.size > lattices.stableStep().step ? 1 : 1e3))) {
    throw Divergence();
  }
  system_.freeTravel -= 2 * travel;
  hasNewCracks_ = system_.steps->breakBonds(stride) || hasNewCracks_;
  if (hasNewCracks_ && stride.number % stepsBetweenNewCracks == 0) {
    hasNewCracks_ = false;
    system_.freeTravel = 0;
    system_.particles.contactSystem.forgetPairs();
  }
  system_.skipsContact =
      (system_.freeTravel > 0 && !inserts(system_.particles, stride)) || system_.steps->isAhead();
}

void LatticeMotion::transferState(const Archive& archive) {
  archive.shared("Lattices")("HasNewCracks", hasNewCracks_);
  archive.shared("Lattices")("FreeTravel", system_.freeTravel);
}

void SphereMotion::kickAndDrift(const Stride& stride) {
  system_.work.dissipated -= system_.steps->moveSpheres(stride);
  if (!std::isfinite(system_.work.dissipated)) {
    throw Divergence();
  }
}

void SphereMotion::exchange(const Stride& stride) {
  contacts_.agree();
  if (contacts_.needsLists() && !system_.steps->isAhead()) {
    if (stride.size > 0 && system_.steps->mayHaveFallen()) {
      particles_.releaseFallen(stride.arrival, stride.size, system_.fetcher());
    }
    system_.work.external += particles_.migration.migrate(stride.threads);
  }
}

void SphereMotion::addForces(const Stride& stride) {
  system_.work.external += system_.steps->addForces(stride);
  system_.freeTravel = system_.canTouch() ? 0 : contacts_.slack();
}

// Of all that the spheres follow, too.
void SphereMotion::scaleVelocities(double factor) {
  system_.steps->fetch();
  contacts_.scaleVelocities(factor);
  particles_.clumps.scaleVelocities(factor);
  if (particles_.lattices) {
    particles_.lattices->scaleVelocities(factor);
  }
  system_.steps->discard();
}

void InflowAndOutflow::insertAndRemove(const Stride& stride) {
  if (isDue(stride, stepsBetweenRemovals)) {
    if (!contacts_.leaving().empty()) {
      system_.steps->fetchLeaving();
    }
    particles_.drain(stride.size);
  }
  if (!inserts(particles_, stride)) {
    return;
  }
  particles_.insert(stride.arrival, stride.size, system_.fetcher());
  for (const Inserter& inserter : particles_.inserters()) {
    if (inserter.waiting(stride.arrival) > 0) {
      integrator_.warn(inserter.warningOfWait());
    }
  }
}

void WallReactions::begin(const Stride& stride) {
  if (stride.startsFrame) {
    impulses_.assign(impulses_.size(), {});
    duration_ = 0;
    contacts_.facetLoads().beginFrame();
  }
}

void WallReactions::kickAndDrift(const Stride& stride) {
  for (const WallLoad& load : contacts_.wallLoads()) {
    system_.work.external += load.power * stride.kick();
    system_.work.dissipated += load.lossyPower * stride.kick();
  }
  addImpulses(stride.size / 2);
}

void WallReactions::finish(const Stride& stride) {
  addImpulses(stride.size / 2);
  if (stride.endsFrame) {
    system_.steps->collectFacetLoads();
  }
}

void WallReactions::addImpulses(double duration) {
  for (std::size_t wall = 0; wall < impulses_.size(); ++wall) {
    impulses_[wall].add(contacts_.wallLoads()[wall], duration);
  }
  duration_ += duration;
}

WallLoad WallReactions::meanOn(std::size_t wall) const {
  WallLoad mean;
  mean.add(impulses_[wall], duration_ > 0 ? 1 / duration_ : 0);
  return mean;
}

void WallReactions::transferState(const Archive& archive) {
  archive.totals("WallImpulses").fixed("", impulses_);
  archive.shared("Walls")("ImpulseDuration", duration_);
}

void StepControl::begin(const Stride& stride) {
  lastLimit_ = limit();
  if (system_.steps->canRunAhead() && (!particles_.lattices || system_.freeTravel > 0)) {
    runAhead(stride);
  }
}

void StepControl::runAhead(const Stride& first) {
  const std::vector<Wall>& walls = system_.model.walls;
  const bool hasOutlets =
      std::any_of(walls.begin(), walls.end(), [](const Wall& wall) { return wall.outlet; });
  integrator_.runAhead(
      first,
      [&](const Stride& stride, const PlannedStep& next) {
        const bool wallsChange = std::any_of(walls.begin(), walls.end(), [&](const Wall& wall) {
          return wall.existsAt(stride.start) != wall.existsAt(stride.arrival);
        });
        if (wallsChange || inserts(particles_, stride) ||
            (hasOutlets && isDue(stride, stepsBetweenRemovals))) {
          return false;
        }
        system_.steps->addToBurst(stride, next);
        return true;
      },
      [&] {
        BurstBounds bounds = rule_.burstBounds();
        bounds.freeTravel = system_.freeTravel;
        return system_.steps->takeBurst(bounds);
      });
}

void StepControl::finish(const Stride& stride) {
  rule_.observe(contacts_.relativeSpeed() + system_.comingSpeed, system_.steps->criticalRate());
  const bool hasCollisions = !system_.model.walls.empty() || !system_.scene.hasOnlyLattices();
  if (isStepTyped_ && hasCollisions && rule_.overruns(stride.size)) {
    throw Divergence();
  }
}

void StepControl::transferState(const Archive& archive) {
  archive.shared("Step")("Governing", lastLimit_);
  rule_.transferState(archive);
}

}  // namespace pm::dem
