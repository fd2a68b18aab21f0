#pragma once

#include <map>

#include "Core/Implicit/Problem.h"

namespace pm::statics {

/// Penalty contact with Coulomb friction. Between two updates its pairs stay fixed.
template <int D>
class Contacts final : public Term<D> {
 public:
  /// It refers to `problem`.
  explicit Contacts(const Problem<D>& problem) : problem_(problem) {}

  /// For an increment from the problem's state at one time to this guess at another. `reach` is how
  /// far to look while nothing touches.
  void begin(double start, double end, const Eigen::VectorXd& guess, double reach, int threads);
  /// Pairs the surfaces anew if they have moved.
  void update(const Eigen::VectorXd& displacements, int threads);
  void commit(const Eigen::VectorXd& displacements);

  /// As last updated.
  bool touch() const;

  Eigen::VectorXd forcesAt(const Eigen::VectorXd& displacements, int threads) const override;
  BlockMatrix<D, D> tangentAt(const Eigen::VectorXd& displacements, int threads) const override;
  /// What the tangent leaves out, as it is not symmetric: friction grows with pressure. It is empty
  /// if nothing slides, and refers to this object.
  FollowerLoads::Stiffness slidingStiffnessAt(const Eigen::VectorXd& displacements) const;
  std::vector<Vector3> wallForcesAt(const Eigen::VectorXd& displacements) const;

  /// These two are as last committed.
  bool touched() const { return !touches_.empty(); }
  void describe(Frame& frame) const;

  void transferState(const Archive& archive);

 private:
  struct Touch {
    int node;
    int other;
    Vector3 shear;

    template <class Visit>
    void forColumns(Visit& visit) {
      visit("Node", node);
      visit("Other", other);
      visit("Shear", shear);
    }
  };

  struct Spring : ContactPoint {
    Vector3 lastShear = Vector3::Zero();
    bool isStuck = false;  // To a sticky wall, which then also pulls.
    bool touches = false;
  };

  struct Traction {
    double gap;
    double pressure;
    Vector3 shear;
    Vector3 trialShear;
    double mostShear;
  };

  Vector3 motionOf(const Spring& spring, const Eigen::VectorXd& displacements) const;
  void spread(const Spring& spring, const Vector3& traction, Eigen::VectorXd& forces) const;
  Traction tractionOf(const Spring& spring, const Eigen::VectorXd& displacements) const;
  void pair(const Eigen::VectorXd& displacements, int threads);
  bool hasMovedSincePairing(const Eigen::VectorXd& displacements) const;

  const Problem<D>& problem_;
  std::vector<Eigen::Isometry3d> poses_;
  std::vector<Eigen::Isometry3d> committedPoses_;
  double reach_ = 0;
  std::vector<Spring> springs_;
  Eigen::VectorXd pairedAt_;
  int pairings_ = 0;

  std::vector<Touch> touches_;  // In order of node and other.
  std::vector<double> pressures_ = std::vector<double>(problem_.structure->nodes().count());
};

}  // namespace pm::statics
