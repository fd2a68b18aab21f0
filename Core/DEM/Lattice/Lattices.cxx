#include "Core/DEM/Lattice/Lattices.h"

#include <utility>

namespace pm::dem {
namespace {

constexpr int groupsInTask = 64;
constexpr int leastTasksForThread = 4;

}  // namespace

Lattices::Lattices(const Model& model, Scene& scene, const Kernels& kernels, double drag,
                   int threads)
    : model_(model),
      globalIds_(scene.globalIds),
      network_(scene.network),
      constraints_(scene.constraints),
      kernels_(kernels),
      table_(network_, scene.canBreak, threads),
      fracture_(scene.network, scene.brittlePatches, scene.globalIds, model.dimension),
      stableStep_(network_.stableStep(globalIds_, threads)),
      shortestBond_(scene.finestSpacing),
      drag_(drag),
      canBreak_(scene.canBreak),
      isPressed_(globalIds_.ranks().any(!constraints_.pressed.empty())),
      heldVelocities_(constraints_.holds.size()),
      heldAxes_(network_.siteEnd()),
      sphereOffsets_(hasCarriers() ? network_.siteEnd() : 0, Vector3::Zero()),
      sharedForces_(network_.siteEnd()),
      followerForces_(network_.siteEnd()) {
  if (!model.walls.empty() && std::any_of(scene.parts.begin(), scene.parts.end(),
                                          [](const Part& part) { return part.meetsAtSurface; })) {
    walls_.emplace(*this, scene);
  }
  const int groups = (network_.siteEnd() + groupSize - 1) / groupSize;
  for (PaddedVectors* vectors : {&position_, &velocity_, &nextPosition_, &nextVelocity_}) {
    for (PaddedArray& component : *vectors) {
      component.resize(groups);
    }
  }
  for (PaddedArray* array : {&inverseMass_, &dilationStiffness_, &pressure_}) {
    array->resize(groups);
  }
  fracture_.setListener(
      {[this](const Bond& bond) { table_.update(network_, bond); },
       [this](int id) { dilationStiffness_[id] = network_.dilationStiffness(id); }});

  // A round origin near the bodies keeps a distant scene precise, and lattice sites exact.
  Box bounds;
  for (int id = 0; id < globalIds_.count(); ++id) {
    bounds.extend(globalIds_.owns(id) ? Box(network_.particles.restPositions[id]) : Box());
  }
  bounds = globalIds_.ranks().around(bounds);
  const double unit = std::ldexp(4.0, std::ilogb(bounds.diagonal().norm() + shortestBond_));
  origin_ = (bounds.center() / unit).array().round() * unit;

  for (int id = 0; id < network_.siteEnd(); ++id) {
    place(id);
    dilationStiffness_[id] = network_.dilationStiffness(id);
    withPressure_ = withPressure_ || dilationStiffness_[id] != 0;
  }
  for (const Bond& bond : network_.bonds) {
    shortestBond_ = std::min(shortestBond_, bond.restLength);
  }
  withPressure_ = globalIds_.ranks().any(withPressure_);
  shortestBond_ = globalIds_.ranks().least(shortestBond_);

  // A site's force takes its neighbours' pressures, and those take their neighbours' places.
  const std::vector<char> distances = bondsFromOwn();
  const int rings = withPressure_ ? 2 : 1;
  const std::vector<char> isInPatch =
      fracture_.watchPatchesAt([&](int id) { return distances[id] <= 1; });
  planTasks(scene, distances);
  margin_ = globalIds_.halo([](int /*id*/) { return true; });
  nearMargin_ = globalIds_.halo(
      [&](int id) { return distances[id] <= rings || isInPatch[id] != 0 || isPressed_; });
  for (const Hold& hold : constraints_.holds) {
    heldPlaces_.push_back(restCoordinate(hold.particle, hold.axis));
    heldAxes_[hold.particle] = static_cast<char>(heldAxes_[hold.particle] | 1 << hold.axis);
  }
}

void Lattices::resume(const Start& earlier) {
  refreshMargin();
  fracture_.resume(earlier, probe());
  for (std::size_t i = 0; i < heldPlaces_.size(); ++i) {
    heldPlaces_[i] = position_[constraints_.holds[i].axis][constraints_.holds[i].particle];
  }
}

void Lattices::planTasks(const Scene& scene, const std::vector<char>& distances) {
  for (int id = 0; id < network_.siteEnd(); ++id) {
    const int group = id / groupSize;
    if (distances[id] > 1 || scene.partOf(id).role != Role::Site ||
        (!tasks_.empty() && tasks_.back().endGroup > group)) {
      continue;
    }
    if (tasks_.empty() || tasks_.back().endGroup != group ||
        group - tasks_.back().firstGroup == groupsInTask) {
      tasks_.push_back({group, group});
    }
    ++tasks_.back().endGroup;
  }
}

void Lattices::place(int id) {
  for (int axis = 0; axis < model_.dimension; ++axis) {
    position_[axis][id] = restCoordinate(id, axis);
  }
}

void Lattices::start(int id, const Vector3& velocity, const Vector3& displacement) {
  place(id);
  for (int axis = 0; axis < model_.dimension; ++axis) {
    position_[axis][id] += displacement[axis];
    velocity_[axis][id] = velocity[axis];
  }
  if (hasCarriers()) {
    sphereOffsets_[id] = Vector3(network_.graph().restOffset(id).at);
  }
  inverseMass_[id] = 1 / network_.particles.masses[id];
  extremes_.squaredSpeed = std::max(extremes_.squaredSpeed, velocity.squaredNorm());
}

void Lattices::stop(int id) {
  start(id, Vector3::Zero());
  inverseMass_[id] = 0;
}

void Lattices::obeyConstraints() {
  joinTies(velocity_);
  for (const Hold& hold : constraints_.holds) {
    velocity_[hold.axis][hold.particle] = 0;
  }
}

void Lattices::scaleVelocities(double factor) {
  for (PaddedArray& component : velocity_) {
    for (double& velocity : component.values) {
      velocity *= factor;
    }
  }
  for (double& velocity : heldVelocities_) {
    velocity *= factor;
  }
}

int Lattices::team(int threads) const {
  return std::min(threads, static_cast<int>(tasks_.size()) / leastTasksForThread);
}

StepData Lattices::stepData(bool damped) {
  StepData data{};
  data.bonds = table_.view();
  data.law = network_.law.curve();
  data.inverseMass = inverseMass_.data();
  data.dilationStiffness = dilationStiffness_.data();
  data.pressure = pressure_.data();
  for (int axis = 0; axis < 3; ++axis) {
    data.position[axis] = position_[axis].data();
    data.velocity[axis] = velocity_[axis].data();
    data.nextPosition[axis] = nextPosition_[axis].data();
    // Only dashpots read a neighbour's velocity; without them it is updated in place.
    data.nextVelocity[axis] = (damped ? nextVelocity_ : velocity_)[axis].data();
    data.gravity[axis] = model_.gravity[axis];
  }
  return data;
}

StepData Lattices::stepData(const Stride& stride) {
  StepData data = stepData(isDamped());
  // The drag acts on the velocity between the half steps, which is stable for any step.
  const double resistance = 1 + drag_ * stride.lastSize / 2;
  data.retained = (1 - drag_ * stride.size / 2) / resistance;
  data.kick = stride.kick() / resistance;
  data.drift = stride.size;
  return data;
}

void Lattices::advance(const Stride& stride, ContactSystem* contacts, Work& work) {
  const bool linear = network_.law.isLinear();
  const bool damped = isDamped();
  StepData data = stepData(stride);
  // No bond shortens faster than its two ends can move.
  leastLengthRatio_ -= 2 * largestSpeed() * stride.lastSize / shortestBond_;
  data.findsSqueeze = !network_.cells.empty() && !(leastLengthRatio_ * squeezedBondRatio > 1);

  const int flatOrSolid = model_.dimension - 2;
  const int taskCount = static_cast<int>(tasks_.size());
  sharedForces_.clear();
  followerForces_.clear();
  if (contacts != nullptr && hasCarriers()) {
    addCarriedForces(*contacts, sharedForces_);
  }
  if (isPressed_) {
    addFollowerForces(stride.start, followerForces_);
  }
  const double powerBefore = powerOf(followerForces_);
  if (walls_) {
    walls_->prepare(*contacts, stride, data.kick);
  }
  if (withPressure_) {
    parallelFor(taskCount, team(stride.threads), [&](int index) {
      kernels_.pressure[flatOrSolid][linear ? 0 : 1](data, tasks_[index].firstGroup,
                                                     tasks_[index].endGroup);
    });
  }
  const StepKernel kernel = linear
                                ? kernels_.step[flatOrSolid][withPressure_ ? 1 : 0][damped ? 1 : 0]
                                : kernels_.nonlinearStep[flatOrSolid];
  parallelFor(taskCount, team(stride.threads), [&](int index) {
    Task& task = tasks_[index];
    task.extremes = kernel(data, task.firstGroup, task.endGroup);
    task.work = constrain(data, stride, contacts, task.firstGroup * groupSize,
                          std::min(task.endGroup * groupSize, network_.siteEnd()));
  });
  extremes_ = {0, 1};
  for (const Task& task : tasks_) {
    const Extremes& found = task.extremes;
    extremes_.squaredSpeed =
        std::max(extremes_.squaredSpeed, found.squaredSpeed) + 0 * found.squaredSpeed;
    extremes_.stiffening = std::max(extremes_.stiffening, found.stiffening);
    extremes_.squeeze = std::max(extremes_.squeeze, found.squeeze);
    work.external += task.work.external;
    work.dissipated += task.work.dissipated + found.lostPower * stride.kick();
  }
  if (data.findsSqueeze) {
    leastLengthRatio_ = 1 / std::max(extremes_.squeeze, 1.0);
  }
  // Only the kernels tell whether the cells need looking at.
  sharedForces_.clear();
  if (extremes_.squeeze > squeezedBondRatio) {
    extremes_.stiffening += addBarrierForces(stride.threads, sharedForces_) - 1;
  }

  std::swap(position_, nextPosition_);
  if (damped) {
    std::swap(velocity_, nextVelocity_);
  }
  applyLate(sharedForces_, data.kick, stride, work);
  if (walls_) {
    walls_->enforce(stride, work);
  }
  joinTies(position_);
  joinTies(velocity_);
  work.external += (stride.lastSize * powerBefore + stride.size * powerOf(followerForces_)) / 2;
}

// Adds contacts, loads and supports to what the kernel wrote for these sites.
Work Lattices::constrain(const StepData& data, const Stride& stride, const ContactSystem* contacts,
                         int first, int end) {
  const int dimension = model_.dimension;
  const std::vector<double>& masses = network_.particles.masses;
  const auto apply = [&](int id, const Vector3& force) {
    const Vector3 change = data.kick * inverseMass_[id] * force;
    for (int axis = 0; axis < dimension; ++axis) {
      data.nextVelocity[axis][id] += change[axis];
      data.nextPosition[axis][id] += stride.size * change[axis];
    }
  };
  const auto nextVelocity = [&](int id) {
    return Vector3(data.nextVelocity[0][id], data.nextVelocity[1][id], data.nextVelocity[2][id]);
  };
  for (int id = first; id < end && contacts != nullptr; ++id) {
    if (contacts->slotOf(id) >= 0) {
      apply(id, contacts->loadOf(id).force);
    }
  }
  for (const SiteForces* forces :
       std::array<const SiteForces*, 3>{&sharedForces_, &followerForces_, &fracture_.forces()}) {
    forces->forSites(first, end, apply);
  }
  forParticles(constraints_.pushes, first, end,
               [&](const Push& push) { apply(push.particle, forceBy(push, stride.start)); });

  Work work;
  forParticles(constraints_.holds, first, end, [&](const Hold& hold) {
    const int id = hold.particle;
    if (inverseMass_[id] > 0) {
      const std::ptrdiff_t index = &hold - constraints_.holds.data();
      const double target = heldPlaces_[index] +
                            model_.supports[hold.support].displacementAt(stride.arrival)[hold.axis];
      const double velocity = (target - position_[hold.axis][id]) / stride.size;
      const double before = std::exchange(heldVelocities_[index], velocity);
      work.external +=
          masses[id] * (velocity - data.nextVelocity[hold.axis][id]) * (before + velocity) / 2;
      data.nextPosition[hold.axis][id] = target;
      data.nextVelocity[hold.axis][id] = velocity;
    }
  });
  // The mean of a load before and after, on the way between: exact for a steady one.
  forParticles(constraints_.pushes, first, end, [&](const Push& push) {
    const Vector3 force = forceBy(push, (stride.start + stride.arrival) / 2);
    work.external += force.dot(nextVelocity(push.particle)) * stride.size;
  });
  for (int id = first; id < end && drag_ > 0; ++id) {
    work.dissipated += drag_ * masses[id] * nextVelocity(id).squaredNorm() * stride.size;
  }
  return work;
}

Vector3 Lattices::forceBy(const Push& push, double time) const {
  const Load& load = model_.loads[push.load];
  return load.schedule.factor(time) * push.forceAt(load, position(push.particle));
}

void Lattices::joinTies(PaddedVectors& vectors) const {
  for (const std::vector<int>& tie : constraints_.ties) {
    const Vector3 mean = meanOver(tie, [&](int id) { return at(vectors, id); });
    for (const int id : tie) {
      for (int axis = 0; axis < model_.dimension; ++axis) {
        vectors[axis][id] = mean[axis];
      }
    }
  }
}

BondProbe Lattices::probe() const {
  BondProbe probe{network_.graph(),          network_.law.curve(),      model_.dimension,
                  network_.isDamaged.data(), dilationStiffness_.data(), {}};
  for (int axis = 0; axis < 3; ++axis) {
    probe.position[axis] = position_[axis].data();
  }
  return probe;
}

MovingSites Lattices::movingSites() const {
  return {probe(), {velocity_[0].data(), velocity_[1].data(), velocity_[2].data()}, vecOf(origin_)};
}

bool Lattices::breakBonds(const Stride& stride) {
  if (!canBreak_) {
    return false;
  }
  fracture_.noteCracksIn(nearMargin_);
  return globalIds_.ranks().any(fracture_.advance(probe(), stride.number, stride.threads));
}

}  // namespace pm::dem
