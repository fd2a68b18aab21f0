#include "Core/MPM/Contact/RigidBody.h"

#include <Eigen/Eigenvalues>
#include <Eigen/SVD>

#include "Core/Model/Error.h"
#include "Core/Stepping/Start.h"

namespace pm::mpm {
namespace {

using Decomposition = Eigen::JacobiSVD<Eigen::MatrixXd>;

// Grips that drift by a step's turn must not count as holding more than they do.
Decomposition decomposed(const Eigen::MatrixXd& held) {
  Decomposition parts(held, Eigen::ComputeFullU | Eigen::ComputeFullV);
  parts.setThreshold(1e-7);
  return parts;
}

Eigen::Quaterniond turnBy(const Vector3& angle) {
  return Eigen::Quaterniond(Eigen::AngleAxisd(angle.norm(), angle.normalized()));
}

}  // namespace

RigidBody::RigidBody(const SeededPoints& seededPoints, int body)
    : dimension_(seededPoints.space.layout.dimension),
      firstId_(seededPoints.globalIds.firstId(body)) {
  const Space& space = seededPoints.space;
  const SeededBody& seeded = seededPoints.bodies[body];
  const Body& source = seededPoints.seeds[body].body;
  restitution = parameterAt(source, "Restitution", seeded.positions, 0).mean();
  mass_ = seeded.masses.sum() / space.massUnit;
  restCentre_ = space.toCells(seeded.centreOfMass());
  if (seededPoints.seeds[body].solid) {
    surface_.emplace(seededPoints, body);
  }

  state = {restCentre_, Eigen::Quaterniond::Identity(), Twist::Zero(), Twist::Zero()};
  const Eigen::Matrix3Xd velocities =
      initialVelocities(source, seeded.positions, seeded.centreOfMass());
  for (int i = 0; i < seeded.count(); ++i) {
    const double mass = seeded.masses[i] / space.massUnit;
    const Vector3 place = space.toCells(seeded.positions[i]);
    const Vector3 arm = place - restCentre_;
    const double own = ownInertia(mass, seeded.radii[i] / space.cellSize);
    restInertia_ +=
        (mass * arm.squaredNorm() + own) * Matrix3::Identity() - mass * arm * arm.transpose();
    state.momentum += impulseAt(place, mass * velocities.col(i) / space.cellSize);
    if (source.fields.count("Velocity") == 0) {
      state.momentum.tail<3>() += own * source.angularVelocity;
    }
    reach_ = std::max(reach_, arm.norm());
  }
  state.velocity = inertiaWhenTurned(state.turn).inverse() * state.momentum;
}

void RigidBody::resume(const Start& earlier, const SeededPoints& seededPoints, int body) {
  const Space& space = seededPoints.space;
  const SeededBody& seeded = seededPoints.bodies[body];
  const Eigen::Isometry3d motion = earlier.motionOf(firstId_, seeded.count(), dimension_);
  state = {space.toCells(motion * seeded.centreOfMass()), Eigen::Quaterniond(motion.linear()),
           Twist::Zero(), Twist::Zero()};
  resumed_ = Eigen::Translation3d(state.centre) * state.turn * Eigen::Translation3d(-restCentre_);
  const Eigen::Matrix3Xd velocities = earlier.valuesOf("Velocity", firstId_, seeded.count());
  // The particles' velocities do not show their spin about their own centres.
  Matrix6 inertia = inertiaWhenTurned(state.turn);
  for (int i = 0; i < seeded.count(); ++i) {
    const double mass = seeded.masses[i] / space.massUnit;
    state.momentum += impulseAt(space.toCells(motion * seeded.positions[i]),
                                mass * velocities.col(i) / space.cellSize);
    inertia.diagonal().tail<3>().array() -=
        (1 - 1e-9) * ownInertia(mass, seeded.radii[i] / space.cellSize);
  }
  state.velocity = inertia.inverse() * state.momentum;
  state.momentum = inertiaWhenTurned(state.turn) * state.velocity;
}

// A few places with the same spread hold the body just as all do. A spread of less than a cell is
// a hinge or a ball joint.
void RigidBody::grip(int support, const Points& places) {
  const auto columns =
      Eigen::Matrix3Xd::Map(places.front().data(), 3, static_cast<Eigen::Index>(places.size()));
  const Vector3 middle = columns.rowwise().mean();
  const Eigen::Matrix3Xd arms = columns.colwise() - middle;
  const Eigen::SelfAdjointEigenSolver<Matrix3> spread(arms * arms.transpose() / arms.cols());
  grips_.push_back({support, middle});
  for (int axis = 0; axis < 3; ++axis) {
    if (const double variance = spread.eigenvalues()[axis]; variance > 0.25) {
      for (const double sign : {-1.0, 1.0}) {
        grips_.push_back(
            {support, middle + sign * std::sqrt(variance) * spread.eigenvectors().col(axis)});
      }
    }
  }
}

std::optional<RigidSurface::Nearest> RigidBody::nearestTo(const Vector3& place,
                                                          double range) const {
  if (!surface_) {
    return {};
  }
  auto nearest =
      surface_->nearestTo(restCentre_ + state.turn.conjugate() * (place - state.centre), range);
  if (nearest) {
    nearest->way = state.turn * nearest->way;
  }
  return nearest;
}

RigidBody::Matrix6 RigidBody::inertiaWhenTurned(const Eigen::Quaterniond& turn) const {
  Matrix6 inertia = mass_ * Matrix6::Identity();
  inertia.bottomRightCorner<3, 3>() = turn * restInertia_ * turn.inverse();
  return inertia;
}

Twist RigidBody::impulseAt(const Vector3& place, const Vector3& impulse) const {
  return (Twist() << impulse, (place - state.centre).cross(impulse)).finished();
}

Matrix3 RigidBody::mobilityAt(const Vector3& place) const {
  Matrix3 mobility;
  for (int axis = 0; axis < 3; ++axis) {
    mobility.col(axis) = velocityAt(mobility_ * impulseAt(place, Vector3::Unit(axis)), place);
  }
  return mobility;
}

void RigidBody::begin(const Model& model, const Space& space, double time, double step,
                      const Twist& loads) {
  lastVelocity_ = state.velocity;
  state.momentum += loads;
  mobility_ = inertiaWhenTurned(state.turn).inverse();
  state.velocity = mobility_ * state.momentum;
  if (!grips_.empty()) {
    obeySupports(model, space, time, step);
  }
}

// Afterwards the body answers an impulse only with motions that its supports leave free.
void RigidBody::obeySupports(const Model& model, const Space& space, double time, double step) {
  held_.setZero(3 * static_cast<Eigen::Index>(grips_.size()), 6);
  Eigen::VectorXd wanted = Eigen::VectorXd::Zero(held_.rows());
  for (int row = 0; row < held_.rows(); ++row) {
    const Grip& grip = grips_[row / 3];
    const Support& support = model.supports[grip.support];
    const int axis = row % 3;
    if (axis < dimension_ && support.fixedAxes[axis]) {
      const Vector3 moved = displacementOf(grip.start);
      held_.row(row) = impulseAt(grip.start + moved, Vector3::Unit(axis));
      wanted[row] = (support.displacementAt(time + step) / space.cellSize - moved +
                     (resumed_ * grip.start - grip.start))[axis] /
                    step;
    }
  }
  const Decomposition parts = decomposed(held_);
  const Eigen::MatrixXd free = parts.matrixV().rightCols(6 - parts.rank());
  const Matrix6 inertia = inertiaWhenTurned(state.turn);
  mobility_ = free * (free.transpose() * inertia * free).ldlt().solve(free.transpose());
  const Twist forced = parts.solve(wanted);
  state.velocity = forced + mobility_ * (state.momentum - inertia * forced);
}

void RigidBody::take(const Vector3& place, const Vector3& impulse) {
  const Twist twist = impulseAt(place, impulse);
  state.momentum += twist;
  state.velocity += mobility_ * twist;
}

Eigen::Isometry3d RigidBody::finish(double step, std::vector<Vector3>& supportImpulses) {
  Vector3 spin = state.velocity.tail<3>();
  if (grips_.empty()) {
    // The spin at the middle of the step keeps the energy of a tumbling body.
    for (int round = 0; round < 2; ++round) {
      const Eigen::Quaterniond halfway = turnBy(step / 2 * spin) * state.turn;
      spin = halfway * (restInertia_.inverse() * (halfway.inverse() * state.momentum.tail<3>()));
    }
  } else {
    const Twist kept = inertiaWhenTurned(state.turn) * state.velocity;
    const Eigen::VectorXd taken = decomposed(held_.transpose()).solve(state.momentum - kept);
    for (int row = 0; row < taken.size(); ++row) {
      supportImpulses[grips_[row / 3].support][row % 3] += taken[row];
    }
    state.momentum = kept;
  }
  const Vector3 before = state.centre;
  state.centre += step * state.velocity.head<3>();
  state.turn = (turnBy(step * spin) * state.turn).normalized();
  if (grips_.empty()) {
    state.velocity = inertiaWhenTurned(state.turn).inverse() * state.momentum;
  }
  return Eigen::Translation3d(state.centre) * turnBy(step * spin) * Eigen::Translation3d(-before);
}

}  // namespace pm::mpm
