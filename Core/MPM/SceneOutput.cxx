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

// This rank's particles, in order of id: those that it seeded, and then those that have entered.
struct Scene::Shown {
  Shown(const Scene& source, int threads)
      : scene(source), home(source.store, source.globalIds, threads) {
    const ParticleStore& store = scene.store;
    indices.reserve(scene.globalIds.count());
    for (int index = 0; index < scene.globalIds.count(); ++index) {
      if (home.has(index)) {
        indices.push_back(index);
      }
    }
    for (const Run& run : store.runs()) {
      for (int slot = run.first; scene.isOpen() && slot < run.first + run.count; ++slot) {
        if (store.idOf(slot) >= scene.globalIds.total()) {
          entered.emplace_back(store.idOf(slot), slot);
        }
      }
    }
    std::sort(entered.begin(), entered.end());
  }

  int count() const { return static_cast<int>(indices.size() + entered.size()); }
  bool isSeeded(int i) const { return i < static_cast<int>(indices.size()); }
  int idOf(int i) const {
    return isSeeded(i) ? scene.globalIds.idOf(indices[i]) : entered[i - indices.size()].first;
  }
  OwnerGather::Location find(int i) const {
    return isSeeded(i) ? home.find(indices[i])
                       : OwnerGather::Location{scene.store, entered[i - indices.size()].second};
  }
  ParticleFacts factsOf(int i) const {
    return isSeeded(i) ? scene.particles.factsOf(indices[i])
                       : scene.factsOf(scene.inflow.originOf(idOf(i)));
  }

  const Scene& scene;
  OwnerGather home;
  std::vector<int> indices;
  std::vector<std::pair<int, int>> entered;  // Ids and slots.
};

// Numbered in the order of their first particles.
Eigen::MatrixXd Scene::fragmentNumbers(const Shown& shown) const {
  const std::vector<int> seededPieces = currentPieces(shown.home);
  std::vector<int> piecesOfSlots(store.slotCount());
  splitBrokenCopies(piecesOfSlots);
  const auto pieceAt = [&](int i) {
    return shown.isSeeded(i) ? seededPieces[shown.indices[i]] : piecesOfSlots[shown.find(i).slot];
  };
  const int count = shown.count();
  const auto idOf = [&](int i) { return shown.idOf(i); };
  const LabelledSets byPiece(globalIds.ranks(), count, pieceLedBy(inflow.endId()), pieceAt, idOf);
  const auto firstOf = [&](int i) { return byPiece.of(pieceAt(i)).firstId; };
  const LabelledSets byFirst(globalIds.ranks(), count, inflow.endId(), firstOf, idOf);
  Eigen::MatrixXd numbers(1, count);
  for (int i = 0; i < count; ++i) {
    numbers(i) = byFirst.of(firstOf(i)).number;
  }
  return numbers;
}

Frame Scene::describe(const Model& model, int threads) const {
  const Shown shown(*this, threads);
  const int count = shown.count();
  Frame frame = describeParticles(
      count, model.gravity, threads, [&](int i) { return shown.factsOf(i); },
      [&](int i, const ParticleFacts& facts) { return stateOf(model, facts, shown.find(i)); });
  frame.addUpHistory(globalIds.ranks());

  std::map<std::string, Eigen::MatrixXd> states;
  struct Column {
    double* values;
    double neutral;
    int row;
  };
  std::vector<std::vector<Column>> columns(substances.size());
  for (std::size_t body = 0; body < substances.size(); ++body) {
    for (const StateOutput& output : substances[body].law->outputs) {
      const double neutral = output.neutralIn(model.bodies[body].material);
      Eigen::MatrixXd& values =
          states.try_emplace(output.name, Eigen::MatrixXd::Constant(1, count, neutral))
              .first->second;
      columns[body].push_back({values.data(), neutral, space.layout.lawRow() + output.index});
    }
  }
  parallelForEach(states.empty() ? 0 : count, threads, [&](int i) {
    const OwnerGather::Location location = shown.find(i);
    for (const Column& column : columns[frame.bodies[i]]) {
      column.values[i] = column.neutral + location.store.at(column.row, location.slot);
    }
  });
  for (auto& [name, values] : states) {
    frame.particleArrays.push_back({name, std::move(values)});
  }
  const auto areSolids = [&](const Inflow::Copies& copies) {
    return !substances[copies.inserter.body()].law->flows();
  };
  if (canBreak() || std::any_of(inflow.copies.begin(), inflow.copies.end(), areSolids)) {
    frame.particleArrays.push_back({"FragmentId", fragmentNumbers(shown), true});
  }
  frame.ids.resize(globalIds.ranks().areSeveral() || isOpen() ? count : 0);
  for (std::size_t i = 0; i < frame.ids.size(); ++i) {
    frame.ids[i] = shown.idOf(static_cast<int>(i));
  }
  return frame;
}

}  // namespace pm::mpm
