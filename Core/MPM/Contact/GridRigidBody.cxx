#include "Core/MPM/Contact/GridRigidBody.h"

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

// Each rank has all of it. A sum over ranks would round otherwise than a serial run's.
Vector3 centreOfWhole(const SeededBody& seeded) {
  return Eigen::Matrix3Xd::Map(seeded.positions.front().data(), 3, seeded.count()) *
         seeded.masses.matrix() / seeded.masses.sum();
}

}  // namespace

GridRigidBody::GridRigidBody(const SeededPoints& seededPoints, int body)
    : dimension_(seededPoints.space.layout.dimension),
      firstId_(seededPoints.globalIds.firstId(body)) {
  const Space& space = seededPoints.space;
  const SeededBody& seeded = seededPoints.bodies[body];
  const Body& source = seededPoints.seeds[body].body;
  restitution = parameterAt(source, "Restitution", seeded.positions, 0).mean();
  mass = seeded.masses.sum() / space.massUnit;
  restCentre = space.toCells(centreOfWhole(seeded));
  if (seededPoints.seeds[body].solid) {
    surface_.emplace(seededPoints, body);
  }

  centre = restCentre;
  turn.setIdentity();
  angularMomentum.setZero();
  const Eigen::Matrix3Xd given = initialVelocities(source, seeded.positions, centreOfWhole(seeded));
  for (int i = 0; i < seeded.count(); ++i) {
    const double pointMass = seeded.masses[i] / space.massUnit;
    const Vector3 place = space.toCells(seeded.positions[i]);
    const Vector3 arm = place - restCentre;
    const double own = ownInertia(pointMass, seeded.radii[i] / space.cellSize);
    restInertia_ += (pointMass * arm.squaredNorm() + own) * Matrix3::Identity() -
                    pointMass * arm * arm.transpose();
    setMomenta(momenta() + impulseAt(place, pointMass * given.col(i) / space.cellSize));
    if (source.fields.count("Velocity") == 0) {
      angularMomentum += own * source.angularVelocity;
    }
    reach_ = std::max(reach_, arm.norm());
  }
  inverseInertia = restInertia_.inverse();
  setVelocities(inertia().inverse() * momenta());
}

void GridRigidBody::resume(const Start& earlier, const SeededPoints& seededPoints, int body) {
  const Space& space = seededPoints.space;
  const SeededBody& seeded = seededPoints.bodies[body];
  const Eigen::Isometry3d motion = earlier.motionOf(firstId_, seeded.count(), dimension_);
  centre = space.toCells(motion * centreOfWhole(seeded));
  turn = motion.linear();
  setMomenta(Twist::Zero());
  resumed_ = Eigen::Translation3d(centre) * turn * Eigen::Translation3d(-restCentre);
  const Eigen::Matrix3Xd given = earlier.valuesOf("Velocity", firstId_, seeded.count());
  // The particles' velocities do not show their spin about their own centres.
  Matrix6 matrix = inertia();
  for (int i = 0; i < seeded.count(); ++i) {
    const double pointMass = seeded.masses[i] / space.massUnit;
    setMomenta(momenta() + impulseAt(space.toCells(motion * seeded.positions[i]),
                                     pointMass * given.col(i) / space.cellSize));
    matrix.diagonal().tail<3>().array() -=
        (1 - 1e-9) * ownInertia(pointMass, seeded.radii[i] / space.cellSize);
  }
  setVelocities(matrix.inverse() * momenta());
  setMomenta(inertia() * velocities());
}

// A few places with the same spread hold the body just as all do. A spread of less than a cell is
// a hinge or a ball joint.
void GridRigidBody::grip(int support, const Points& places) {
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

std::optional<RigidSurface::Nearest> GridRigidBody::nearestTo(const Vector3& place,
                                                              double range) const {
  if (!surface_) {
    return {};
  }
  auto nearest = surface_->nearestTo(restCentre + turn.conjugate() * (place - centre), range);
  if (nearest) {
    nearest->way = turn * nearest->way;
  }
  return nearest;
}

Points GridRigidBody::feetOf(const Vector3& place, double range) const {
  Points feet = surface_ ? surface_->feetOf(restCentre + turn.conjugate() * (place - centre), range)
                         : Points();
  for (Vector3& foot : feet) {
    foot = centre + armTo(foot);
  }
  return feet;
}

std::optional<Ball> GridRigidBody::ball() const {
  std::optional<Ball> ball = surface_ ? surface_->ball() : std::nullopt;
  if (ball) {
    ball->centre = centre + armTo(ball->centre);
  }
  return ball;
}

GridRigidBody::Matrix6 GridRigidBody::inertia() const {
  Matrix6 matrix = mass * Matrix6::Identity();
  matrix.bottomRightCorner<3, 3>() = turn * restInertia_ * turn.inverse();
  return matrix;
}

Twist GridRigidBody::impulseAt(const Vector3& place, const Vector3& impulse) const {
  return (Twist() << impulse, (place - centre).cross(impulse)).finished();
}

Matrix3 GridRigidBody::mobilityAt(const Vector3& place) const {
  Matrix3 mobility;
  for (int axis = 0; axis < 3; ++axis) {
    mobility.col(axis) = velocityBy(mobility_ * impulseAt(place, Vector3::Unit(axis)), place);
  }
  return mobility;
}

void GridRigidBody::begin(const Model& model, const Space& space, double time, double step,
                          const Twist& loads) {
  lastVelocity_ = velocities();
  setMomenta(momenta() + loads);
  mobility_ = inertia().inverse();
  setVelocities(mobility_ * momenta());
  if (!grips_.empty()) {
    obeySupports(model, space, time, step);
  }
}

// Afterwards the body answers an impulse only with motions that its supports leave free.
void GridRigidBody::obeySupports(const Model& model, const Space& space, double time, double step) {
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
  const Matrix6 matrix = inertia();
  mobility_ = free * (free.transpose() * matrix * free).ldlt().solve(free.transpose());
  const Twist forced = parts.solve(wanted);
  setVelocities(forced + mobility_ * (momenta() - matrix * forced));
}

Eigen::Isometry3d GridRigidBody::finish(double step, std::vector<Vector3>& supportImpulses) {
  if (grips_.empty()) {
    findMidwaySpin(step);
  } else {
    const Twist kept = inertia() * velocities();
    const Eigen::VectorXd taken = decomposed(held_.transpose()).solve(momenta() - kept);
    for (int row = 0; row < taken.size(); ++row) {
      supportImpulses[grips_[row / 3].support][row % 3] += taken[row];
    }
    setMomenta(kept);
  }
  const Vector3 before = centre;
  const Eigen::Quaterniond change = drift(step);
  if (grips_.empty()) {
    setVelocities(inertia().inverse() * momenta());
  }
  return Eigen::Translation3d(centre) * change * Eigen::Translation3d(-before);
}

}  // namespace pm::mpm
