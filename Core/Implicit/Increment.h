#pragma once

#include "Core/Implicit/Contacts.h"

namespace pm::statics {

/// The search for the state after one increment of load or time, with yield and contact. It gives
/// up early, so that a shorter one can be tried.
template <int D>
class Increment {
 public:
  /// It refers to `problem`, and adds its contacts to that one's assembly.
  Increment(Problem<D>& problem, bool hasInertia);

  struct Target {
    double start;  ///< These two place the walls and supports.
    double end;
    Loading loading;
    Eigen::VectorXd guess;
    double tolerance;
    bool isPatient = false;  ///< If so it may go far, as through a snap.
    double repeated = 0;     ///< The share of the last increment that it repeats.
  };
  /// The last tangent serves again if it `keepsTangent`, and nothing yields or touches.
  void begin(Target target, bool keepsTangent, int threads);
  bool isUnderWay() const { return search_.has_value(); }

  enum class Outcome { Going, Settled, Distorted, RanAway, Unsettled };
  Outcome iterate(int threads);

  const Newton<D>& search() const { return *search_; }
  const Contacts<D>& contacts() const { return contacts_; }
  std::vector<Vector3> wallForces() const;

  /// The problem takes on the settled state.
  void commit();
  void abandon();
  /// So that what follows does not depend on what came before.
  void forgetTangent();

  const std::shared_ptr<Cholesky>& factors() const { return method_.factors; }
  /// Of those that only contact can hold, the one that moved most in the search; or null.
  const typename Assembly<D>::LoosePart* loosePart() const;

  void transferState(const Archive& archive);

 private:
  void startSearch(Eigen::VectorXd from, std::shared_ptr<Stiffness<D>> known, int threads);

  Problem<D>& problem_;
  Contacts<D> contacts_;
  std::vector<typename Assembly<D>::LoosePart> loose_;
  double extent_;  // Of the bodies and walls.
  Method method_;
  Target target_;
  int revisions_ = 0;
  std::optional<Newton<D>> search_;
  std::shared_ptr<Stiffness<D>> tangent_;
};

}  // namespace pm::statics
