#include "Core/Implicit/Contacts.h"

namespace pm::statics {
namespace {

// Against sliding, of the stiffness against penetration.
constexpr double stickingShare = 0.2;

// The friction of a sticky wall, until the touch is committed.
constexpr double roughness = 3;

}  // namespace

template <int D>
Vector3 Contacts<D>::motionOf(const Spring& spring, const Eigen::VectorXd& displacements) const {
  Vector3 moved = Vector3::Zero();
  for (const auto& [node, weight] : spring.shares) {
    moved.head<D>() += weight * displacements.segment<D>(problem_.assembly.rowOf(node));
  }
  return moved;
}

template <int D>
void Contacts<D>::spread(const Spring& spring, const Vector3& traction,
                         Eigen::VectorXd& forces) const {
  for (const auto& [node, weight] : spring.shares) {
    forces.segment<D>(problem_.assembly.rowOf(node)) += weight * spring.area * traction.head<D>();
  }
}

template <int D>
typename Contacts<D>::Traction Contacts<D>::tractionOf(const Spring& spring,
                                                       const Eigen::VectorXd& displacements) const {
  const Vector3 moved = motionOf(spring, displacements);
  const double gap = spring.offset + spring.normal.dot(moved);
  Vector3 trial = spring.lastShear - stickingShare * spring.stiffness * (moved - spring.unslipped);
  trial -= trial.dot(spring.normal) * spring.normal;
  const double size = trial.norm();
  const double pressure = -spring.stiffness * (spring.isStuck ? gap : std::min(gap, 0.0));
  const double most =
      spring.isStuck ? HUGE_VAL : (spring.isSticky ? roughness : spring.friction) * pressure;
  return {gap, pressure, (size > most ? most / size : 1) * trial, trial, most};
}

template <int D>
void Contacts<D>::begin(double start, double end, const Eigen::VectorXd& guess, double reach,
                        int threads) {
  committedPoses_ = problem_.moveWalls(start);
  poses_ = problem_.moveWalls(end);
  reach_ = reach;
  springs_.clear();
  pairings_ = 0;
  update(guess, threads);
}

template <int D>
void Contacts<D>::pair(const Eigen::VectorXd& displacements, int threads) {
  const Assembly<D>& assembly = problem_.assembly;
  const bool isNear = pairings_++ == 0 ? touched() : touch();
  springs_.clear();
  for (ContactPoint& point :
       problem_.structure->findContacts({assembly.displacementsOfNodes(displacements),
                                         assembly.displacementsOfNodes(problem_.displacements),
                                         poses_, committedPoses_, isNear ? 0 : reach_, threads})) {
    Spring& spring = springs_.emplace_back(Spring{std::move(point)});
    const auto last = std::partition_point(touches_.begin(), touches_.end(), [&](const Touch& at) {
      return std::pair(at.node, at.other) < std::pair(spring.node, spring.other);
    });
    if (last != touches_.end() && last->node == spring.node && last->other == spring.other) {
      spring.lastShear = last->shear;
      spring.isStuck = spring.isSticky;
    }
    // What lies on a sticky wall at the start need not press on it first.
    spring.isStuck = spring.isStuck ||
                     (spring.isSticky &&
                      spring.offset + spring.normal.dot(spring.unslipped) < 1e-6 * spring.size);
  }
  pairedAt_ = displacements;
}

// Pairs that went to and fro would never settle, so after ten pairings each is kept over more
// motion.
template <int D>
bool Contacts<D>::hasMovedSincePairing(const Eigen::VectorXd& displacements) const {
  if (!touch()) {
    return displacements != pairedAt_;
  }
  const double allowed = std::min(std::ldexp(1e-3, std::max(pairings_ - 10, 0)), 1.0);
  double least = HUGE_VAL;
  for (const Spring& spring : springs_) {
    const Eigen::Index row = problem_.assembly.rowOf(spring.node);
    if ((displacements - pairedAt_).template segment<D>(row).norm() > allowed * spring.size) {
      return true;
    }
    least = std::min(least, spring.size);
  }
  // Elsewhere, something new may have come near.
  return (displacements - pairedAt_).template lpNorm<Eigen::Infinity>() > least;
}

template <int D>
void Contacts<D>::update(const Eigen::VectorXd& displacements, int threads) {
  // A gap of rounding size counts as closed until the first move, so that it bears the load.
  const double rounding = pairings_ == 0 ? 1e-9 : 0;
  const auto press = [&] {
    for (Spring& spring : springs_) {
      spring.touches =
          spring.isStuck || tractionOf(spring, displacements).gap <= rounding * spring.size;
    }
  };
  press();
  if (pairings_ == 0 || hasMovedSincePairing(displacements)) {
    pair(displacements, threads);
    press();
  }
}

template <int D>
bool Contacts<D>::touch() const {
  return std::any_of(springs_.begin(), springs_.end(), [](const Spring& at) { return at.touches; });
}

template <int D>
Eigen::VectorXd Contacts<D>::forcesAt(const Eigen::VectorXd& displacements, int /*threads*/) const {
  Eigen::VectorXd forces = Eigen::VectorXd::Zero(displacements.size());
  for (const Spring& spring : springs_) {
    const Traction traction = tractionOf(spring, displacements);
    spread(spring, -traction.pressure * spring.normal - traction.shear, forces);
  }
  return forces;
}

template <int D>
BlockMatrix<D, D> Contacts<D>::tangentAt(const Eigen::VectorXd& displacements, int threads) const {
  // With none at all along the slip, a body that only friction holds would be sent far away.
  constexpr double alongSlip = 1e-3;
  constexpr double unpressed = 1e-4;
  using Block = typename BlockMatrix<D, D>::Block;
  BlockMatrix<D, D> motions;
  motions.columnCount = static_cast<int>(displacements.size() / D);
  BlockMatrix<D, D> forces = motions;
  for (const Spring& spring : springs_) {
    if (!spring.touches) {
      continue;
    }
    const auto [gap, pressure, shear, trial, most] = tractionOf(spring, displacements);
    const Matrix3 across = spring.normal * spring.normal.transpose();
    Matrix3 along = Matrix3::Identity() - across;
    if (spring.friction == 0 && !spring.isSticky) {
      along.setZero();
    } else if (most == 0) {
      along *= unpressed;
    } else if (trial.norm() > (1 - 1e-6) * most) {
      along -= (1 - alongSlip) * trial * trial.transpose() / trial.squaredNorm();
      along *= most / trial.norm();
    }
    const Matrix3 stiffness = spring.area * spring.stiffness * (across + stickingShare * along);
    std::map<int, double> weights;
    for (const auto& [node, weight] : spring.shares) {
      weights[static_cast<int>(problem_.assembly.rowOf(node) / D)] += weight;
    }
    for (const auto& [joint, weight] : weights) {
      motions.add(joint, weight * Block::Identity());
      forces.add(joint, weight * stiffness.topLeftCorner<D, D>());
    }
    motions.endRow();
    forces.endRow();
  }
  return product(motions.transposed(), forces, threads);
}

template <int D>
FollowerLoads::Stiffness Contacts<D>::slidingStiffnessAt(
    const Eigen::VectorXd& displacements) const {
  std::vector<std::pair<Spring, Vector3>> sliding;
  for (const Spring& spring : springs_) {
    const Traction traction = tractionOf(spring, displacements);
    if (traction.mostShear > 0 && traction.trialShear.norm() > traction.mostShear) {
      sliding.emplace_back(spring, spring.stiffness / traction.pressure * traction.shear);
    }
  }
  if (sliding.empty()) {
    return {};
  }
  return [this, sliding = std::move(sliding)](const Eigen::VectorXd& motion, bool symmetric) {
    Eigen::VectorXd forces = Eigen::VectorXd::Zero(motion.size());
    for (std::size_t i = 0; i < sliding.size() && !symmetric; ++i) {
      const auto& [spring, growth] = sliding[i];
      spread(spring, spring.normal.dot(motionOf(spring, motion)) * growth, forces);
    }
    return forces;
  };
}

template <int D>
std::vector<Vector3> Contacts<D>::wallForcesAt(const Eigen::VectorXd& displacements) const {
  std::vector<Vector3> forces(problem_.model.walls.size(), Vector3::Zero());
  for (const Spring& spring : springs_) {
    if (const std::size_t wall = spring.other % (forces.size() + problem_.model.bodies.size());
        wall < forces.size()) {
      const Traction traction = tractionOf(spring, displacements);
      forces[wall] -= spring.area * (traction.pressure * spring.normal + traction.shear);
    }
  }
  return forces;
}

template <int D>
void Contacts<D>::commit(const Eigen::VectorXd& displacements) {
  touches_.clear();
  std::fill(pressures_.begin(), pressures_.end(), 0);
  for (const Spring& spring : springs_) {
    if (const Traction traction = tractionOf(spring, displacements); traction.pressure != 0) {
      touches_.push_back({spring.node, spring.other, traction.shear});
      for (const auto& [node, weight] : spring.shownOn) {
        pressures_[node] += weight * traction.pressure;
      }
    }
  }
}

template <int D>
void Contacts<D>::describe(Frame& frame) const {
  frame.particleArrays.push_back(
      {"ContactPressure",
       Eigen::RowVectorXd::Map(pressures_.data(), static_cast<Eigen::Index>(pressures_.size()))});
}

template <int D>
void Contacts<D>::transferState(const Archive& archive) {
  if (archive.lacks("ContactNodes")) {
    touches_.clear();
    std::fill(pressures_.begin(), pressures_.end(), 0);
    return;
  }
  archive.rows("Touches")("", touches_);
  archive.rows("ContactNodes").fixed("Pressure", pressures_);
}

template class Contacts<2>;
template class Contacts<3>;

}  // namespace pm::statics
