#include "Core/FEA/LinearTrial.h"

#include "Core/Implicit/Stiffness.h"

namespace pm::fea {
namespace {

// The factor of largest magnitude up to a load factor of 1. The last may well be 0 again.
template <class FactorAt>
double peakOf(const FactorAt& factorAt) {
  constexpr int samples = 100;
  double peak = 0;
  for (int i = samples; i > 0; --i) {
    const double factor = factorAt(1.0 * i / samples);
    peak = std::abs(factor) > std::abs(peak) ? factor : peak;
  }
  return peak;
}

template <int D>
std::optional<Points> solveIn(const statics::Structure& structure, const Model& model,
                              int threads) {
  // The next mesh follows from the last digits of this rough solution, and so from its order. That
  // of the nodes does not change as the solver is tuned.
  statics::Assembly<D> assembly(structure, threads, statics::Assembly<D>::Order::ByNode);
  if (!assembly.looseParts().empty()) {
    return std::nullopt;
  }
  const Eigen::VectorXd rest = 0 * assembly.free();
  Eigen::VectorXd goal = rest;
  for (const Hold& hold : structure.constraints().holds) {
    const Support& support = model.supports[hold.support];
    goal[assembly.rowOf(hold.particle) + hold.axis] =
        support.displacement[hold.axis] *
        peakOf([&](double at) { return support.schedule.factor(at); });
  }
  for (const int node : structure.nodesOnAxis()) {
    goal[assembly.rowOf(node)] = 0;
  }
  Eigen::VectorXd loads = rest;
  const Points& places = structure.nodes().restPositions;
  for (int node = 0; node < structure.nodes().count(); ++node) {
    loads.segment<D>(assembly.rowOf(node)) +=
        structure.weighedMasses()[node] * model.gravity.head<D>();
  }
  for (int node = 0; node < static_cast<int>(structure.buoyancy.size()); ++node) {
    loads.segment<D>(assembly.rowOf(node)) += structure.buoyancy[node].head<D>();
  }
  std::vector<double> factors;
  factors.reserve(model.loads.size());
  for (const Load& load : model.loads) {
    factors.push_back(peakOf([&](double at) { return load.staticFactor(at); }));
  }
  for (const Push& push : structure.constraints().pushes) {
    loads.segment<D>(assembly.rowOf(push.particle)) +=
        factors[push.load] * push.forceAt(model.loads[push.load], places[push.particle]).head<D>();
  }
  if (loads.isZero(0) && goal.isZero(0)) {
    return std::nullopt;
  }
  statics::Stiffness<D> stiffness(assembly, rest, goal, threads);
  // A support that moves alone strains its cells far more than the answer does.
  const auto solution =
      stiffness.prepare(
          0, structure.isNearlyIncompressible() ? std::make_shared<statics::Cholesky>() : nullptr)
          ? stiffness.solve(assembly.free().cwiseProduct(loads - stiffness.heldForces()),
                            goal.isZero(0) ? 1e-4 : 1e-9)
          : std::nullopt;
  if (!solution || !solution->allFinite()) {
    return std::nullopt;
  }
  return assembly.displacementsOfNodes(assembly.free().cwiseProduct(*solution) + goal);
}

}  // namespace

std::optional<Points> solveLinearTrial(const statics::Structure& structure, const Model& model,
                                       int threads) {
  return model.dimension == 2 ? solveIn<2>(structure, model, threads)
                              : solveIn<3>(structure, model, threads);
}

}  // namespace pm::fea
