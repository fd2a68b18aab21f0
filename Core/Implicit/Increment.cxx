#include "Core/Implicit/Increment.h"

namespace pm::statics {
namespace {

FollowerLoads::Stiffness sumOf(const FollowerLoads::Stiffness& first,
                               const FollowerLoads::Stiffness& second) {
  if (!first || !second) {
    return first ? first : second;
  }
  return [=](const Eigen::VectorXd& motion, bool symmetric) -> Eigen::VectorXd {
    return first(motion, symmetric) + second(motion, symmetric);
  };
}

}  // namespace

template <int D>
Increment<D>::Increment(Problem<D>& problem, bool hasInertia)
    : problem_(problem), contacts_(problem) {
  // Beyond this, multigrid is faster, where it works.
  constexpr double affordableOperations = 5e11;
  const Structure& structure = *problem.structure;
  Box bounds = boundsOfBodies(problem.model);
  if (structure.canTouch()) {
    problem.assembly.add(contacts_);
    if (!hasInertia) {
      loose_ = problem.assembly.looseParts();
    }
  }
  method_.searchesLine = true;
  if (!loose_.empty()) {
    method_.leastShift = 1e-13;
    method_.longestMove = bounds.diagonal().norm() / 4;
  }
  for (const Wall& wall : problem.model.walls) {
    // A floor may be far wider than the way to it.
    for (const Facet& facet : wall.facets) {
      bounds.extend(nearestOn(facet, bounds.center()));
    }
  }
  extent_ = bounds.diagonal().norm();
  method_.factors = problem.factorsWithin(
      structure.isNearlyIncompressible() || problem.structure->soils() != nullptr || !loose_.empty()
          ? HUGE_VAL
          : affordableOperations);
}

template <int D>
void Increment<D>::begin(Target target, bool keepsTangent, int threads) {
  const Structure& structure = *problem_.structure;
  target_ = std::move(target);
  search_.reset();
  if (structure.canTouch()) {
    contacts_.begin(target_.start, target_.end, target_.guess,
                    loose_.empty() ? 0 : method_.longestMove, threads);
  }
  const bool hasKinks = structure.hasYielded() || contacts_.touched() || contacts_.touch();
  if (Soils* soils = problem_.structure->soils()) {
    // Cracked soil has no stiffness, and the search ends slowly on what stands in for it.
    constexpr double leastTolerance = 1e-5;
    target_.tolerance = std::max(target_.tolerance, leastTolerance);
    soils->anticipate(target_.repeated, problem_.assembly.displacementsOfNodes(target_.guess),
                      threads);
  }
  revisions_ = 0;
  startSearch(target_.guess, keepsTangent && !hasKinks ? tangent_ : nullptr, threads);
  tangent_.reset();
}

template <int D>
void Increment<D>::startSearch(Eigen::VectorXd from, std::shared_ptr<Stiffness<D>> known,
                               int threads) {
  Structure& structure = *problem_.structure;
  Method method = method_;
  method.mostIterations = target_.isPatient              ? 300
                          : structure.canTouch()         ? 60
                          : structure.soils() != nullptr ? 40
                                                         : 25;
  method.leavesSaddles = structure.soils() == nullptr;
  search_.reset();
  search_.emplace(
      problem_.assembly, structure.isLinear() && !structure.hasHistory() && !structure.canTouch(),
      problem_.assembly.evaluate(std::move(from), threads), problem_.goalAt(target_.end),
      target_.tolerance, problem_.forceScale, std::move(known), std::move(method));
}

template <int D>
void Increment<D>::abandon() {
  search_.reset();
  if (Soils* soils = problem_.structure->soils()) {
    soils->anticipate(0, {}, 1);
  }
}

template <int D>
typename Increment<D>::Outcome Increment<D>::iterate(int threads) {
  // The strain or rotation that one increment may add.
  constexpr double mostDistortion = 0.45;
  // Points may go on opening and closing, so after so many iterations this residual will do.
  constexpr int manyIterations = 25;
  constexpr double roughResidual = 1e-5;
  const Structure& structure = *problem_.structure;
  if (!std::isfinite(search_->state().energy)) {
    return Outcome::Distorted;
  }
  typename Newton<D>::Loads loads = problem_.loadsOf(target_.loading);
  loads.stiffnessAt = [&, ofPressureAt = loads.stiffnessAt](const Eigen::VectorXd& moved) {
    return sumOf(ofPressureAt(moved), contacts_.slidingStiffnessAt(moved));
  };
  const auto outcome = search_->iterate(loads, threads);
  if (outcome == Newton<D>::Outcome::Settled) {
    constexpr int mostRevisions = 5;
    Soils* soils = problem_.structure->soils();
    const Eigen::VectorXd& settled = search_->state().displacements;
    if (soils != nullptr && revisions_++ < mostRevisions &&
        soils->revise(problem_.assembly.displacementsOfNodes(settled), threads)) {
      startSearch(settled, nullptr, threads);
      return Outcome::Going;
    }
    tangent_ = contacts_.touch() ? nullptr : search_->stableTangent();
    return Outcome::Settled;
  }
  const Eigen::VectorXd& displacements = search_->state().displacements;
  const Eigen::VectorXd change = displacements - target_.guess;
  if (!loose_.empty() && change.lpNorm<Eigen::Infinity>() > 1.5 * extent_) {
    return Outcome::RanAway;
  }
  const bool canDistort = structure.hasHistory() || !structure.isLinear();
  if (!target_.isPatient && canDistort &&
      problem_.assembly.steepness(displacements - problem_.displacements) > mostDistortion) {
    return Outcome::Distorted;
  }
  if (outcome == Newton<D>::Outcome::Lost) {
    return Outcome::Unsettled;
  }
  if (structure.canTouch()) {
    const Eigen::VectorXd before = contacts_.forcesAt(displacements, threads);
    contacts_.update(displacements, threads);
    search_->addForces(contacts_.forcesAt(displacements, threads) - before);
    if (search_->iterations() == manyIterations && contacts_.touch()) {
      search_->setTolerance(std::max(target_.tolerance, roughResidual));
    }
  }
  return Outcome::Going;
}

template <int D>
std::vector<Vector3> Increment<D>::wallForces() const {
  return contacts_.wallForcesAt(search_->state().displacements);
}

template <int D>
void Increment<D>::commit() {
  contacts_.commit(search_->state().displacements);
  problem_.settle(*search_, target_.loading);
  search_.reset();
}

template <int D>
void Increment<D>::forgetTangent() {
  tangent_.reset();
  if (method_.factors) {
    method_.factors->retire();
  }
}

template <int D>
const typename Assembly<D>::LoosePart* Increment<D>::loosePart() const {
  const Eigen::VectorXd change = search_->state().displacements - problem_.displacements;
  const auto found = std::max_element(loose_.begin(), loose_.end(), [&](auto& a, auto& b) {
    return change(a.rows).cwiseAbs().maxCoeff() < change(b.rows).cwiseAbs().maxCoeff();
  });
  return found == loose_.end() ? nullptr : &*found;
}

template <int D>
void Increment<D>::transferState(const Archive& archive) {
  if (problem_.structure->canTouch()) {
    contacts_.transferState(archive);
  }
  search_.reset();
}

template class Increment<2>;
template class Increment<3>;

}  // namespace pm::statics
