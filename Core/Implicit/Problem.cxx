#include "Core/Implicit/Problem.h"

#include <utility>

#include "Core/Model/Error.h"

namespace pm::statics {

template <int D>
Problem<D>::Problem(const Model& checked, std::unique_ptr<Structure> built, int threads)
    : model(checked),
      structure(std::move(built)),
      assembly(*structure, threads),
      followers(structure->constraints().pressed, D, assembly.free().size(),
                [&](int node) { return assembly.rowOf(node); }),
      displacements(0 * assembly.free()),
      lastChange(displacements),
      reactions(displacements) {
  if (structure->settledWallForces) {
    reactions = assembly.evaluate(displacements, threads).forces -
                loadsAt({std::vector<double>(model.loads.size()), 1}, displacements);
  }
}

template <int D>
std::vector<Vector3> Problem<D>::firstWallForces() const {
  return structure->settledWallForces.value_or(
      std::vector<Vector3>(model.walls.size(), Vector3::Zero()));
}

template <int D>
Loading Problem<D>::loadingAt(double loadFactor) const {
  Loading loading{{}, structure->settledWallForces ? 1 : loadFactor};
  for (const Load& load : model.loads) {
    loading.factors.push_back(load.staticFactor(loadFactor));
  }
  return loading;
}

template <int D>
Eigen::VectorXd Problem<D>::loadsAt(const Loading& loading, const Eigen::VectorXd& moved) const {
  const Particles& nodes = structure->nodes();
  Eigen::VectorXd loads = followers.forcesAt(moved, loading.factors);
  for (int node = 0; node < nodes.count(); ++node) {
    loads.segment<D>(assembly.rowOf(node)) +=
        loading.gravity * structure->weighedMasses()[node] * model.gravity.head<D>();
  }
  for (int node = 0; node < static_cast<int>(structure->buoyancy.size()); ++node) {
    loads.segment<D>(assembly.rowOf(node)) += loading.gravity * structure->buoyancy[node].head<D>();
  }
  for (const Push& push : structure->constraints().pushes) {
    const Eigen::Index row = assembly.rowOf(push.particle);
    Vector3 position = nodes.restPositions[push.particle];
    position.head<D>() += (structure->isLinear() ? 0.0 : 1.0) * moved.segment<D>(row);
    loads.segment<D>(row) +=
        loading.factors[push.load] * push.forceAt(model.loads[push.load], position).head<D>();
  }
  return loads;
}

template <int D>
typename Newton<D>::Loads Problem<D>::loadsOf(const Loading& loading) const {
  return {
      [&](const Eigen::VectorXd& moved) { return loadsAt(loading, moved); },
      [&](const Eigen::VectorXd& moved) { return followers.stiffnessAt(moved, loading.factors); }};
}

template <int D>
Eigen::VectorXd Problem<D>::goalAt(double time) const {
  Eigen::VectorXd goal = 0 * displacements;
  for (const Hold& hold : structure->constraints().holds) {
    goal[assembly.rowOf(hold.particle) + hold.axis] =
        model.supports[hold.support].displacementAt(time)[hold.axis];
  }
  for (const int node : structure->nodesOnAxis()) {
    goal[assembly.rowOf(node)] = 0;
  }
  return goal;
}

template <int D>
void Problem<D>::settle(const Newton<D>& search, const Loading& loading) {
  lastChange = search.state().displacements - displacements;
  displacements = search.state().displacements;
  reactions = search.state().forces - loadsAt(loading, displacements);
  residual = search.residual();
  forceScale = search.forceScale();
  structure->commit(assembly.displacementsOfNodes(displacements));
}

template <int D>
std::string Problem<D>::faultOf(const typename Assembly<D>::LoosePart& part) const {
  const std::vector<int>& bodies = structure->nodes().bodies;
  const int body = bodies[part.node];
  const auto heldAxes = structure->isAxisymmetric() ? 0
                                                    : (1 - assembly.free()(part.rows).array())
                                                          .reshaped(D, Eigen::AutoSize)
                                                          .rowwise()
                                                          .maxCoeff()
                                                          .sum();
  const bool isWhole = static_cast<Eigen::Index>(part.rows.size()) >=
                       D * std::count(bodies.begin(), bodies.end(), body);
  return text(isWhole ? "Body " : "A loose piece of body ", body, " is free to ",
              heldAxes == 0  ? "move"
              : heldAxes < D ? "slide"
                             : "turn",
              ", so it has no equilibrium. Hold it with a Particle Support that fixes ",
              heldAxes < D ? "every axis" : "more than a point or an edge",
              model.bodies.size() > 1 ? ", or turn on its BondToTouching." : ".");
}

template <int D>
void Problem<D>::requireSupport() const {
  for (const auto& part : assembly.looseParts()) {
    throw Error(faultOf(part));
  }
}

template <int D>
void Problem<D>::requireSupportOrContact() const {
  if (!structure->canTouch() || (model.walls.empty() && model.supports.empty())) {
    requireSupport();
  }
}

template <int D>
std::shared_ptr<Cholesky> Problem<D>::factorsWithin(double operations) const {
  constexpr double peakOverFactors = 1.7;  // With the fronts.
  auto factors = std::make_shared<Cholesky>(assembly.positionsOfJoints(0 * assembly.free()));
  factors->analyse(assembly.pattern());
  return factors->operations() <= operations &&
                 peakOverFactors * factors->bytes() + 2 * assembly.tangentBytes() <= memory
             ? factors
             : nullptr;
}

template <int D>
Frame Problem<D>::describe(const Loading& loading, int threads) const {
  return structure->describe(assembly.displacementsOfNodes(displacements),
                             loading.gravity * model.gravity, loading.factors, threads);
}

template <int D>
std::vector<Vector3> Problem<D>::reactionsBySupport() const {
  std::vector<Vector3> sums(model.supports.size(), Vector3::Zero());
  Eigen::VectorXd uncounted = reactions;  // Tied nodes share a row.
  for (const Hold& hold : structure->constraints().holds) {
    sums[hold.support][hold.axis] +=
        std::exchange(uncounted[assembly.rowOf(hold.particle) + hold.axis], 0);
  }
  return sums;
}

template <int D>
void Problem<D>::transferJoints(const Archive& archive, const char* name,
                                Eigen::VectorXd& vector) const {
  const std::vector<int>& order = assembly.jointsByNode();
  auto byJoint = Eigen::Matrix<double, D, Eigen::Dynamic>::Map(vector.data(), D, order.size());
  Eigen::Matrix<double, D, Eigen::Dynamic> byNode = byJoint(Eigen::all, order);
  archive.rows("Joints").fixed(name, reinterpret_cast<std::array<double, D>*>(byNode.data()),
                               order.size());
  byJoint(Eigen::all, order) = byNode;
}

template <int D>
void Problem<D>::transferState(const Archive& archive) {
  const std::vector<int>& order = assembly.jointsByNode();
  const Points positions = assembly.positionsOfJoints(0 * displacements);
  Points seeded(order.size());
  std::transform(order.begin(), order.end(), seeded.begin(), [&](int i) { return positions[i]; });
  Points stored = seeded;
  archive.rows("Joints").fixed("RestPosition", stored);
  const double rounding = 1e-9 * boundsOf(seeded).diagonal().norm();
  requireFit(std::equal(seeded.begin(), seeded.end(), stored.begin(),
                        [&](auto& a, auto& b) { return (a - b).norm() <= rounding; }));
  transferJoints(archive, "Displacement", displacements);
  transferJoints(archive, "LastChange", lastChange);
  transferJoints(archive, "Reaction", reactions);
  structure->transferState(archive);
  archive.shared("Newton")("Residual", residual);
  archive.shared("Newton")("ForceScale", forceScale);
}

template struct Problem<2>;
template struct Problem<3>;

}  // namespace pm::statics
