#include "Core/DEM/Solver.h"

#include <cmath>
#include <limits>

#include "Core/DEM/BondTable.h"
#include "Core/DEM/Constraints.h"
#include "Core/DEM/Measure.h"
#include "Core/Model/Error.h"
#include "Core/Numerics/Parallel.h"
#include "Core/Seeding/Resolution.h"

namespace pm::dem {
namespace {

// Stretched bonds also stiffen sideways, by up to as much again in 2D.
constexpr double shareOfStableStep = 0.7;
constexpr double mostTravelInBonds = 0.1;

constexpr int groupsInTask = 64;
constexpr int leastTasksForThread = 4;

LatticeBody latticeOf(const Seed& seed, double spacing, int dimension, int threads) {
  const std::string& material = seed.body.material.name;
  if (material == "Elastic") {
    return elasticLattice(seed, spacing, dimension, threads);
  }
  if (material == "Springs") {
    return springLattice(seed, spacing, dimension, threads);
  }
  throw Error("DEM Solver has no material ", material,
              ". Choose Elastic or Springs, or use MPM Solver.");
}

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
      : Simulation(std::move(problem), settings), dimension_(model().dimension) {
    if (!model().walls.empty()) {
      throw Error("DEM Solver has no contact, so it cannot use a Particle Wall. Remove the wall ",
                  "from Input, or use MPM Solver.");
    }
    if (!(settings.bondDamping >= 0 && settings.bondDamping <= 10)) {
      throw Error("BondDamping is ", settings.bondDamping,
                  ". It must be from 0 to 10, as a fraction of critical.");
    }
    network_.dampingRatio = settings.bondDamping;
    seed(settings);
    table_ = BondTable(network_);
    findStepLimits();
  }

 private:
  void seed(const Settings& settings) {
    const std::vector<Seed> seeds = seedsOf(model());
    const bool flat = dimension_ == 2;
    const double spacing = chooseSize(settings.spacing, seeds,
                                      {"Spacing", dimension_, 1, flat ? 4000.0 : 10000.0,
                                       flat ? 1100.0 : 2000.0, settings.memory});
    std::vector<SeededBody> bodies;
    std::vector<Eigen::Matrix3Xd> velocities;
    for (const Seed& bodySeed : seeds) {
      const int index = static_cast<int>(bodies.size());
      about(text("Body ", index), [&] {
        LatticeBody body = latticeOf(bodySeed, spacing, dimension_, threads());
        if (body.bonds.empty() && body.particles.count() > 1) {
          warn(text("Body ", index, " has no bonds. Raise BondCutoff to its points' spacing."));
        }
        network_.append(body, index);
        velocities.push_back(
            initialVelocities(bodySeed.body, body.particles.positions, body.particles.masses));
        shortestBond_ = std::min(shortestBond_, body.particles.spacing);
        bodies.push_back(std::move(body.particles));
      });
    }
    network_.link();
    constraints_ = Constraints(model(), seeds, bodies, network_.particles);
    setInitialState(velocities);
  }

  void setInitialState(const std::vector<Eigen::Matrix3Xd>& velocities) {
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

    int id = 0;
    for (const Eigen::Matrix3Xd& body : velocities) {
      for (Eigen::Index i = 0; i < body.cols(); ++i, ++id) {
        for (int axis = 0; axis < dimension_; ++axis) {
          position_[axis][id] = restCoordinate(id, axis);
          velocity_[axis][id] = body(axis, i);
        }
        squaredSpeed_ = std::max(squaredSpeed_, body.col(i).squaredNorm());
        inverseMass_[id] = 1 / particles.masses[id];
        dilationStiffness_[id] = network_.dilationStiffness(id);
        withPressure_ = withPressure_ || dilationStiffness_[id] != 0;
      }
    }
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
    const double travel = mostTravelInBonds * shortestBond_;
    const double stiffness = shareOfStableStep * stableStep_;
    return {stiffness, std::min({stiffness, travel / std::sqrt(squaredSpeed_),
                                 std::sqrt(travel / acceleration_)})};
  }

  Step step(double end) override {
    const Step step = planStep(time(), end);
    const bool damped = network_.dampingRatio > 0;
    const StepData data = stepData(step, damped);
    const Kernels& lattice = kernels().dem;
    const int tasks = (groups_ + groupsInTask - 1) / groupsInTask;
    const int team = std::min(threads(), tasks / leastTasksForThread);
    const auto endGroup = [&](int task) { return std::min(groups_, (task + 1) * groupsInTask); };

    if (withPressure_) {
      parallelFor(tasks, team, [&](int task) {
        lattice.pressure[dimension_ - 2](data, task * groupsInTask, endGroup(task));
      });
    }
    const StepKernel kernel = lattice.step[dimension_ - 2][withPressure_ ? 1 : 0][damped ? 1 : 0];
    squaredSpeeds_.resize(tasks);
    parallelFor(tasks, team, [&](int task) {
      squaredSpeeds_[task] = kernel(data, task * groupsInTask, endGroup(task));
      constrain(data, step, task * groupsInTask * groupSize, endGroup(task) * groupSize);
    });
    std::swap(position_, nextPosition_);
    if (damped) {
      std::swap(velocity_, nextVelocity_);
    }

    // Below the stable step any speed is sound: it may be that of a whole body in flight.
    squaredSpeed_ = squaredSpeeds_.maxCoeff<Eigen::PropagateNaN>();
    const double travel = std::sqrt(squaredSpeed_) * step.size / shortestBond_;
    if (!(travel < (step.size > stableStep_ ? 1 : 1e3))) {
      reportDivergence();
    }
    return step;
  }

  StepData stepData(const Step& step, bool damped) {
    StepData data{};
    data.bonds = table_.view();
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
    data.kick = (lastStep() + step.size) / 2;
    data.drift = step.size;
    return data;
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
    return load.schedule.factor(time()) *
           (load.actsOnSurface() ? Vector3(push.force * inverseMass_[push.particle])
                                 : load.accelerationAt(origin_ + at(position_, push.particle)));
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
    Frame frame = describeParticles(particles, model().gravity, threads(), [&](int id) {
      Vector3 acceleration = accelerationOf(id);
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
    archive(squaredSpeed_);
    for (int axis = 0; axis < dimension_; ++axis) {
      archive(position_[axis].values);
      archive(velocity_[axis].values);
    }
  }

  int dimension_;
  Network network_;
  Constraints constraints_;
  BondTable table_;
  int groups_ = 0;
  bool withPressure_ = false;
  Vector3 origin_;
  PaddedArray inverseMass_;
  PaddedArray dilationStiffness_;
  double stableStep_ = 0;
  double shortestBond_ = std::numeric_limits<double>::infinity();
  double acceleration_ = 0;

  PaddedVectors position_;
  PaddedVectors velocity_;
  double squaredSpeed_ = 0;

  PaddedVectors nextPosition_;
  PaddedVectors nextVelocity_;
  PaddedArray pressure_;
  Eigen::VectorXd squaredSpeeds_;
};

}  // namespace

std::unique_ptr<Simulation> simulate(Model model, const Settings& settings) {
  return std::make_unique<LatticeSimulation>(std::move(model), settings);
}

}  // namespace pm::dem
