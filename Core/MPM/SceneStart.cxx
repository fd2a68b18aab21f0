// How a Scene takes up the frame of a Start.
#include "Core/MPM/Contact/CoarseWalls.h"
#include "Core/MPM/Scene.h"
#include "Core/Stepping/Start.h"

namespace pm::mpm {

void Scene::requireFitOf(const Model& model, const SeededPoints& seededPoints) {
  isOpen_ = !inflow.copies.empty() || !inflow.streams.empty() ||
            std::any_of(model.walls.begin(), model.walls.end(),
                        [](const Wall& wall) { return wall.outlet; });
  if (!model.start) {
    return;
  }
  model.start->requireFit(
      seededPoints.particles, globalIds, {}, [&](int id, int body, const Vector3& rest) {
        // A wall of either run may have moved a lane aside.
        return inflow.hasEntered(id) && inflow.bodyOf(id) == body &&
               (inflow.originOf(id).restPosition - rest).norm() <
                   (inflow.streamOf(body) != nullptr ? 2 : 0.01) * space.cellSize;
      });
  if (!Inflow::wasIn(*model.start)) {
    model.start->requireAll(0, globalIds.total());
  }
  isOpen_ = isOpen_ || static_cast<int>(model.start->frame().ids.size()) < globalIds.total();
}

Eigen::Matrix3Xd Scene::displacementsAtStart(const Model& model, const std::vector<int>& ids,
                                             const std::function<ParticleFacts(int)>& factsAt,
                                             int threads) const {
  Eigen::Matrix3Xd moved = model.start->valuesOf("Displacement", ids);
  std::vector<int> numbers;
  Points places;
  for (int i = 0; i < moved.cols(); ++i) {
    const ParticleFacts facts = factsAt(i);
    if (ids[i] >= globalIds.total()) {
      moved.col(i) += model.start->restPositions(ids[i], 1) - facts.restPosition;
    }
    if (substances[facts.body].law->contactKind != ContactKind::Rigid) {
      numbers.push_back(i);
      places.emplace_back(facts.restPosition + moved.col(i));
    }
  }
  const Points ways = waysOutOfMerging(model, wallFacets, space.cellSize, places, threads);
  for (std::size_t i = 0; i < numbers.size(); ++i) {
    moved.col(numbers[i]) += ways[i];
  }
  return moved;
}

// Those that the frame lacks stay at rest, until they are taken out.
void Scene::resume(const Model& model, int body, const std::vector<int>& ids, int firstSlot) {
  const Start& earlier = *model.start;
  const Layout layout = space.layout;
  const MaterialLaw& law = *substances[body].law;
  const int count = static_cast<int>(ids.size());
  const auto setRows = [&](int firstRow, const Eigen::MatrixXd& values) {
    for (int row = 0; row < values.rows(); ++row) {
      for (int i = 0; i < count; ++i) {
        store.at(firstRow + row, firstSlot + i) =
            earlier.has(ids[i]) ? static_cast<float>(values(row, i)) : 0;
      }
    }
  };
  const Eigen::MatrixXd strains = earlier.valuesOf("Strain", ids);
  Eigen::MatrixXd states = Eigen::MatrixXd::Zero(law.stateCount, count);
  for (Eigen::Index i = 0; i < count; ++i) {
    law.resume(&strains(0, i), states.data() + i * states.rows());
  }
  for (const StateOutput& output : law.outputs) {
    // Frames of earlier releases have only a brittle body's Damage.
    if (earlier.has(output.name) || !mpm::canBreak(law) || output.index == law.damageIndex) {
      states.row(output.index) = earlier.valuesOf(output.name, ids).array() -
                                 output.neutralIn(model.bodies[body].material);
    }
  }
  setRows(layout.lawRow(), states);
  setRows(layout.velocityRow(),
          earlier.valuesOf("Velocity", ids).topRows(layout.dimension) / space.cellSize);
  setRows(layout.rateRow(), Eigen::MatrixXd::Zero(layout.massRow() - layout.rateRow(), count));
}

void Scene::resumeEntered(const Model& model, int threads) {
  constexpr int idsInShare = 4096;
  const Ranks& ranks = globalIds.ranks();
  std::map<int, std::vector<int>> byBody;
  for (const int id : model.start->frame().ids) {
    if (id >= globalIds.total() && id / idsInShare % ranks.count() == ranks.rank()) {
      byBody[inflow.bodyOf(id)].push_back(id);
    }
  }
  for (auto& entry : byBody) {
    std::vector<int>& ids = entry.second;
    std::sort(ids.begin(), ids.end());
    const Eigen::Matrix3Xd moved = displacementsAtStart(
        model, ids, [&](int i) { return factsOf(inflow.originOf(ids[i])); }, threads);
    std::vector<Newcomer> newcomers(ids.size());
    for (int i = 0; i < moved.cols(); ++i) {
      newcomers[i] = {ids[i], moved.col(i), Vector3::Zero(), Vector3::Zero()};
    }
    const int firstSlot = store.slotCount();
    add(newcomers);
    resume(model, entry.first, ids, firstSlot);
  }
}

}  // namespace pm::mpm
