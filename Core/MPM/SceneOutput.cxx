// How a Scene shows its particles.
#include "Core/MPM/Scene.h"
#include "Core/Parallel/Labels.h"
#include "Core/Platform/Threads.h"

namespace pm::mpm {

ParticleState Scene::stateOf(const Model& model, const ParticleFacts& facts,
                             const OwnerGather::Location& location) const {
  const Layout layout = space.layout;
  const int body = facts.body;
  const MaterialLaw& law = *substances[body].law;
  if (law.contactKind == ContactKind::Rigid) {
    return rigidBodies.stateOf(facts);
  }
  const auto at = [&](int row) { return location.store.at(row, location.slot); };
  ParticleState state;
  state.displacement = space.cellSize * location.store.displacementAt(
                                            location.slot, space.toCells(facts.restPosition));
  Matrix3 rate = Matrix3::Zero();
  for (int a = 0; a < layout.dimension; ++a) {
    state.velocity[a] = space.cellSize * at(layout.velocityRow() + a);
    for (int b = 0; b < layout.dimension; ++b) {
      rate(a, b) = at(layout.rateRow() + a * layout.dimension + b);
    }
  }
  std::array<double, mostLawNumbers> numbers{};
  for (int i = 0; i < law.stateCount; ++i) {
    numbers[i] = at(layout.lawRow() + i);
  }
  for (int i = 0; i < law.constantCount; ++i) {
    const Constant& constant = substances[body].constants[i];
    numbers[law.stateCount + i] = constant.row < 0 ? constant.value : at(constant.row);
  }
  law.describe(numbers.data(), rate, model.bodies[body].planeState, state);
  state.elasticEnergy *= facts.volume;
  // The affine motion about each particle is part of the angular momentum that APIC conserves.
  state.spin = (isAffine_ ? 1 : 0) * facts.mass * space.cellSize * space.cellSize /
               space.spline.inverseInertia() *
               Vector3(rate(2, 1) - rate(1, 2), rate(0, 2) - rate(2, 0), rate(1, 0) - rate(0, 1));
  return state;
}

// Numbered in the order of their first particles.
Eigen::MatrixXd Scene::fragmentNumbers(const OwnerGather& home, const std::vector<int>& own) const {
  const std::vector<int> pieces = currentPieces(home);
  const int count = static_cast<int>(own.size());
  const auto idOf = [&](int i) { return globalIds.idOf(own[i]); };
  const LabelledSets byPiece(
      globalIds.ranks(), count, pieceLedBy(globalIds.total()),
      [&](int i) { return pieces[own[i]]; }, idOf);
  const auto firstOf = [&](int i) { return byPiece.of(pieces[own[i]]).firstId; };
  const LabelledSets byFirst(globalIds.ranks(), count, globalIds.total(), firstOf, idOf);
  Eigen::MatrixXd numbers(1, count);
  for (int i = 0; i < count; ++i) {
    numbers(i) = byFirst.of(firstOf(i)).number;
  }
  return numbers;
}

Frame Scene::describe(const Model& model, int threads) const {
  const OwnerGather home(store, globalIds, threads);
  std::vector<int> own;
  own.reserve(globalIds.count());
  for (int index = 0; index < globalIds.count(); ++index) {
    if (globalIds.owns(index)) {
      own.push_back(index);
    }
  }
  const int count = static_cast<int>(own.size());
  Frame frame = describeParticles(
      count, model.gravity, threads, [&](int i) { return particles.factsOf(own[i]); },
      [&](int i, const ParticleFacts& facts) { return stateOf(model, facts, home.find(own[i])); });
  frame.addUpHistory(globalIds.ranks());

  std::map<std::string, Eigen::MatrixXd> states;
  for (int body = 0; body < static_cast<int>(substances.size()); ++body) {
    const auto firstOf = [&](int some) {
      return static_cast<int>(std::lower_bound(own.begin(), own.end(), globalIds.firstIndex(some)) -
                              own.begin());
    };
    const int first = firstOf(body);
    for (const StateOutput& output : substances[body].law->outputs) {
      const double neutral = output.neutralIn(model.bodies[body].material);
      Eigen::MatrixXd& values =
          states.try_emplace(output.name, Eigen::MatrixXd::Constant(1, count, neutral))
              .first->second;
      parallelForEach(firstOf(body + 1) - first, threads, [&](int i) {
        const OwnerGather::Location location = home.find(own[first + i]);
        values(first + i) =
            neutral + location.store.at(space.layout.lawRow() + output.index, location.slot);
      });
    }
  }
  for (auto& [name, values] : states) {
    frame.particleArrays.push_back({name, std::move(values)});
  }
  if (canBreak()) {
    frame.particleArrays.push_back({"FragmentId", fragmentNumbers(home, own), true});
  }
  if (globalIds.ranks().areSeveral()) {
    frame.ids = std::move(own);
    for (int& id : frame.ids) {
      id = globalIds.idOf(id);
    }
  }
  return frame;
}

}  // namespace pm::mpm
