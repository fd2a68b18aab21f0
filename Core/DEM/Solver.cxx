#include "Core/DEM/Solver.h"

#include <cmath>
#include <map>

#include "Core/DEM/BondTable.h"
#include "Core/DEM/LatticeStructure.h"
#include "Core/DEM/Measure.h"
#include "Core/Numerics/Parallel.h"
#include "Core/Statics/Equilibrium.h"
#include "Core/Statics/Vibration.h"

namespace pm::dem {
namespace {

// Stretched bonds also stiffen sideways, by up to as much again in 2D.
constexpr double shareOfStableStep = 0.7;
constexpr double mostTravelInBonds = 0.1;

constexpr int groupsInTask = 64;
constexpr int leastTasksForThread = 4;

// A value for each particle, with a spare group at each end for the kernels' shifted loads.
class PaddedArray {
 public:
  void resize(int groups) { values.resize(static_cast<std::size_t>(groups + 2) * groupSize); }
  double* data() { return values.data() + groupSize; }
  double& operator[](int id) { return values[id + groupSize]; }
  double operator[](int id) const { return values[id + groupSize]; }

  AlignedVector<double> values;
};

using PaddedVectors = std::array<PaddedArray, 3>;

// Between steps it holds x(n) and v(n − ½): the closing half kick of one Verlet step is merged
// with the opening one of the next, and made on a copy for output.
class LatticeSimulation final : public Simulation {
 public:
  LatticeSimulation(Model problem, const Settings& settings)
      : Simulation(std::move(problem), settings),
        dimension_(model().dimension),
        scene_(std::make_shared<Scene>(model(), settings, threads())),
        network_(scene_->network),
        constraints_(scene_->constraints),
        table_(network_),
        shortestBond_(scene_->finestSpacing) {
    for (const std::string& warning : scene_->warnings) {
      warn(warning);
    }
    if (settings.globalDamping > 0) {
      drag_ = 2 * settings.globalDamping *
              statics::lowestFrequency(*structureOf(scene_, dimension_), dimension_, threads());
    }
    setInitialState();
    findStepLimits();
  }

 private:
  void setInitialState() {
    const Particles& particles = network_.particles;
    groups_ = (particles.count() + groupSize - 1) / groupSize;
    for (PaddedVectors* vectors : {&position_, &velocity_, &nextPosition_, &nextVelocity_}) {
      for (PaddedArray& component : *vectors) {
        component.resize(groups_);
      }
    }
    for (PaddedArray* array : {&inverseMass_, &dilationStiffness_, &pressure_}) {
      array->resize(groups_);
    }

    // A round origin near the bodies keeps a distant scene precise, and lattice sites exact.
    const Box bounds = boundsOf(particles.restPositions);
    const double unit = std::ldexp(4.0, std::ilogb(bounds.diagonal().norm() + shortestBond_));
    origin_ = (bounds.center() / unit).array().round() * unit;

    for (int id = 0; id < particles.count(); ++id) {
      for (int axis = 0; axis < dimension_; ++axis) {
        position_[axis][id] = restCoordinate(id, axis);
        velocity_[axis][id] = scene_->velocities[id][axis];
      }
      extremes_.squaredSpeed =
          std::max(extremes_.squaredSpeed, scene_->velocities[id].squaredNorm());
      inverseMass_[id] = 1 / particles.masses[id];
      dilationStiffness_[id] = network_.dilationStiffness(id);
      withPressure_ = withPressure_ || dilationStiffness_[id] != 0;
    }
    joinTies(velocity_);
    for (const Hold& hold : constraints_.holds) {
      velocity_[hold.axis][hold.particle] = 0;
    }
  }

  void findStepLimits() {
    stableStep_ = network_.stableStep(threads());
    for (const Bond& bond : network_.bonds) {
      shortestBond_ = std::min(shortestBond_, bond.restLength);
    }
    for (const Push& push : constraints_.pushes) {
      acceleration_ = std::max(acceleration_, model().loads[push.load].schedule.peak() *
                                                  push.force.norm() * inverseMass_[push.particle]);
    }
    acceleration_ += fieldAcceleration();
  }

  StepLimits stepLimits() const override {
    // A nonlinear law can turn stiff within a step, so it gets less travel.
    const double travel = mostTravelInBonds * shortestBond_ / (network_.law.isLinear() ? 1 : 10);
    const double stiffness = shareOfStableStep * stableStep_;
    return {stiffness, std::min({stiffness / std::sqrt(extremes_.stiffening),
                                 travel / std::sqrt(extremes_.squaredSpeed),
                                 std::sqrt(travel / acceleration_)})};
  }

  Step step(double end) override {
    const Step step = planStep(time(), end);
    const bool linear = network_.law.isLinear();
    const bool damped = network_.dampingRatio > 0 || !linear;
    const StepData data = stepData(step, damped);
    const Kernels& lattice = kernels().dem;
    const int tasks = (groups_ + groupsInTask - 1) / groupsInTask;
    const int team = std::min(threads(), tasks / leastTasksForThread);
    const auto endGroup = [&](int task) { return std::min(groups_, (task + 1) * groupsInTask); };

    if (withPressure_) {
      parallelFor(tasks, team, [&](int task) {
        lattice.pressure[dimension_ - 2][linear ? 0 : 1](data, task * groupsInTask, endGroup(task));
      });
    }
    const StepKernel kernel =
        linear ? lattice.step[dimension_ - 2][withPressure_ ? 1 : 0][damped ? 1 : 0]
               : lattice.nonlinearStep[dimension_ - 2];
    taskExtremes_.resize(2, tasks);
    parallelFor(tasks, team, [&](int task) {
      const Extremes found = kernel(data, task * groupsInTask, endGroup(task));
      taskExtremes_.col(task) << found.squaredSpeed, found.stiffening;
      constrain(data, step, task * groupsInTask * groupSize, endGroup(task) * groupSize);
    });
    std::swap(position_, nextPosition_);
    if (damped) {
      std::swap(velocity_, nextVelocity_);
    }

    joinTies(position_);
    joinTies(velocity_);

    // Below the stable step any speed is sound: it may be that of a whole body in flight.
    extremes_ = {taskExtremes_.row(0).maxCoeff<Eigen::PropagateNaN>(),
                 taskExtremes_.row(1).maxCoeff()};
    const double travel = std::sqrt(extremes_.squaredSpeed) * step.size / shortestBond_;
    if (!(travel < (step.size > stableStep_ ? 1 : 1e3))) {
      reportDivergence();
    }
    return step;
  }

  StepData stepData(const Step& step, bool damped) {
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
      data.gravity[axis] = model().gravity[axis];
    }
    // The drag acts on the velocity between the half steps, which is stable for any step.
    const double resistance = 1 + drag_ * lastStep() / 2;
    data.retained = (1 - drag_ * step.size / 2) / resistance;
    data.kick = (lastStep() + step.size) / 2 / resistance;
    data.drift = step.size;
    return data;
  }

  // Each tied particle has moved under its own forces; their mean is the motion of them as one.
  template <class Value>
  Vector3 meanOver(const std::vector<int>& tie, const Value& valueOf) const {
    const Vector3 first = valueOf(tie.front());
    Vector3 sum = Vector3::Zero();
    double mass = 0;
    for (const int id : tie) {
      sum += network_.particles.masses[id] * (valueOf(id) - first);
      mass += network_.particles.masses[id];
    }
    return first + sum / mass;
  }

  void joinTies(PaddedVectors& vectors) const {
    for (const std::vector<int>& tie : constraints_.ties) {
      const Vector3 mean = meanOver(tie, [&](int id) { return at(vectors, id); });
      for (const int id : tie) {
        for (int axis = 0; axis < dimension_; ++axis) {
          vectors[axis][id] = mean[axis];
        }
      }
    }
  }

  // Adds loads and supports to what the kernel wrote for these particles.
  void constrain(const StepData& data, const Step& step, int first, int end) const {
    forParticles(constraints_.pushes, first, end, [&](const Push& push) {
      const Vector3 change = data.kick * accelerationBy(push);
      for (int axis = 0; axis < dimension_; ++axis) {
        data.nextVelocity[axis][push.particle] += change[axis];
        data.nextPosition[axis][push.particle] += step.size * change[axis];
      }
    });
    forParticles(constraints_.holds, first, end, [&](const Hold& hold) {
      const double target = restCoordinate(hold.particle, hold.axis) +
                            model().supports[hold.support].displacementAt(step.arrival)[hold.axis];
      data.nextPosition[hold.axis][hold.particle] = target;
      data.nextVelocity[hold.axis][hold.particle] =
          (target - position_[hold.axis][hold.particle]) / step.size;
    });
  }

  Vector3 accelerationBy(const Push& push) const {
    const Load& load = model().loads[push.load];
    return load.schedule.factor(time()) * inverseMass_[push.particle] *
           push.forceAt(load, origin_ + at(position_, push.particle));
  }

  double restCoordinate(int id, int axis) const {
    return network_.particles.restPositions[id][axis] - origin_[axis];
  }

  static Vector3 at(const PaddedVectors& vectors, int id) {
    return {vectors[0][id], vectors[1][id], vectors[2][id]};
  }

  Frame describe(std::vector<Vector3>& reactions) override {
    const Particles& particles = network_.particles;
    Points displacements(particles.count());
    Points velocities(particles.count());
    parallelForEach(particles.count(), threads(), [&](int id) {
      displacements[id] = at(position_, id) - (particles.restPositions[id] - origin_);
      velocities[id] = at(velocity_, id);
    });
    Measure measure(network_, displacements, velocities, dimension_, threads());
    const auto accelerationOf = [&](int id) {
      Vector3 acceleration = measure.forceOn(id) * inverseMass_[id] + model().gravity;
      forParticles(constraints_.pushes, id, id + 1,
                   [&](const Push& push) { acceleration += accelerationBy(push); });
      return acceleration;
    };

    reactions.assign(model().supports.size(), Vector3::Zero());
    for (const Hold& hold : constraints_.holds) {
      reactions[hold.support][hold.axis] -=
          particles.masses[hold.particle] * accelerationOf(hold.particle)[hold.axis];
    }
    std::map<int, Vector3> tiedAccelerations;
    for (const std::vector<int>& tie : constraints_.ties) {
      const Vector3 mean = meanOver(tie, accelerationOf);
      for (const int id : tie) {
        tiedAccelerations[id] = mean;
      }
    }
    Frame frame = describeParticles(particles, model().gravity, threads(), [&](int id) {
      Vector3 acceleration =
          tiedAccelerations.count(id) != 0 ? tiedAccelerations.at(id) : accelerationOf(id);
      acceleration = (acceleration - drag_ * velocities[id]) / (1 + drag_ * lastStep() / 2);
      forParticles(constraints_.holds, id, id + 1,
                   [&](const Hold& hold) { acceleration[hold.axis] = 0; });
      ParticleState state = measure.stateOf(id);
      state.velocity = velocities[id] + lastStep() / 2 * acceleration;
      return state;
    });
    measure.describeBonds(frame);
    return frame;
  }

  void transferState(Archive& archive) override {
    archive(extremes_);
    for (int axis = 0; axis < dimension_; ++axis) {
      archive(position_[axis].values);
      archive(velocity_[axis].values);
    }
  }

  int dimension_;
  std::shared_ptr<const Scene> scene_;
  const Network& network_;
  const NodalConstraints& constraints_;
  BondTable table_;
  double shortestBond_;
  double drag_ = 0;
  int groups_ = 0;
  bool withPressure_ = false;
  Vector3 origin_;
  PaddedArray inverseMass_;
  PaddedArray dilationStiffness_;
  double stableStep_ = 0;
  double acceleration_ = 0;

  PaddedVectors position_;
  PaddedVectors velocity_;
  Extremes extremes_{0, 1};

  PaddedVectors nextPosition_;
  PaddedVectors nextVelocity_;
  PaddedArray pressure_;
  Eigen::Matrix2Xd taskExtremes_;
};

}  // namespace

std::unique_ptr<Simulation> simulate(Model model, const Settings& settings) {
  if (settings.equilibrium) {
    return statics::settle(std::move(model), settings, [&](const Model& checked, int threads) {
      return structureOf(std::make_shared<Scene>(checked, settings, threads), checked.dimension);
    });
  }
  return std::make_unique<LatticeSimulation>(std::move(model), settings);
}

}  // namespace pm::dem
