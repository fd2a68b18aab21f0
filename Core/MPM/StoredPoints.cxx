// How a Scene's particles are saved: run by run, and each law's state in a table of its own.

#include <set>

#include "Core/MPM/Scene.h"

namespace pm::mpm {
namespace {

struct StoredRun {
  Eigen::Vector3i block;
  int field;
  int label;
  int kind;
  int count;

  template <class Visit>
  void forColumns(Visit& visit) {
    visit("Block", block);
    visit("Field", field);
    visit("PartLabel", label, labelOf(commonPart, false));
    visit("Kind", kind);
    visit("Count", count);
  }
};

// The rows before the law's.
std::vector<std::string> namesOfMotion(int dimension) {
  std::vector<std::string> stems = {"Anchor", "Travel", "Velocity", "RateX", "RateY", "RateZ"};
  stems.resize(3 + dimension);
  std::vector<std::string> names;
  for (const std::string& stem : stems) {
    for (int axis = 0; axis < dimension; ++axis) {
      names.push_back(stem + "XYZ"[axis]);
    }
  }
  names.emplace_back("Mass");
  return names;
}

}  // namespace

// The kernels' units give the numbers their meaning.
void Scene::requireSameUnits(const Archive& archive) const {
  Space stored = space;
  archive.shared("Grid")("", stored);
  std::vector<int> bodies(kinds.size());
  std::transform(kinds.begin(), kinds.end(), bodies.begin(), [](auto& kind) { return kind.body; });
  std::vector<int> storedBodies = bodies;
  archive.shared("Kinds")("Body", storedBodies);
  requireFit(std::abs(stored.cellSize / space.cellSize - 1) < 1e-9 &&
             std::abs(stored.massUnit / space.massUnit - 1) < 1e-6 &&
             space.toCells(stored.origin).norm() < 1e-3 && storedBodies == bodies);
}

void Scene::readRuns(const Archive& archive) {
  const std::vector<int> ids = archive.rows("Points").read<int>("Id");
  std::vector<Run> runs;
  std::size_t next = 0;
  for (const auto& [block, field, label, kind, count] : archive.rows("Runs").read<StoredRun>()) {
    requireFit(block.cast<double>().cwiseAbs().maxCoeff() <= farthestBlock);
    requireWithin(field, fieldOf(pieceLedBy(inflow.endId()), 0));
    requireWithin(label, INT_MAX);
    requireWithin(kind, kinds.size());
    requireWithin(count, ids.size() - next + 1, 1);
    runs.push_back({{keyOf(block), field, label}, kind, 0, count});
    const int body = kinds[kind].body;
    for (const std::size_t end = next + count; next < end; ++next) {
      const int id = ids[next];
      requireFit(((id >= 0 && id < globalIds.total()) || inflow.hasEntered(id)) &&
                 bodyOf(id) == body);
    }
  }
  double total = globalIds.total();
  if (isOpen()) {
    archive.totals("Throughflow")("Particles", total);
    total = globalIds.ranks().sum(total);
  }
  requireFit(next == ids.size() && globalIds.ranks().sum(static_cast<double>(next)) == total);
  store.assign(std::move(runs), ids);
}

// They are not stored, so a law may change which it has.
void Scene::fetchVaryingConstants() {
  for (int body = 0; body < static_cast<int>(varying_.size()); ++body) {
    const int firstRow = space.layout.lawRow() + substances[body].law->stateCount;
    for (int row = 0; row < varying_[body].rows(); ++row) {
      std::vector<float> byIndex(globalIds.count());
      Eigen::RowVectorXf::Map(byIndex.data() + globalIds.firstIndex(body), varying_[body].cols()) =
          varying_[body].row(row);
      const std::vector<float> bySlot = fetchFromHome(byIndex, store, globalIds);
      for (const Run& run : store.runs()) {
        if (kinds[run.kind].body == body) {
          std::copy_n(&bySlot[run.first], run.count, &store.at(firstRow + row, run.first));
        }
      }
    }
  }
  for (int slot = 0; slot < store.slotCount() && isOpen(); ++slot) {
    if (store.idOf(slot) >= globalIds.total()) {
      setVaryingConstants(slot, inflow.originOf(store.idOf(slot)));
    }
  }
}

void Scene::transferState(const Archive& archive, int threads) {
  requireSameUnits(archive);
  inflow.transferState(archive);
  if (archive.isReading()) {
    readRuns(archive);
    fetchVaryingConstants();
  }
  const std::vector<Run>& runs = store.runs();
  const auto slotsOf = [&](const MaterialLaw* law) {
    std::vector<int> slots;
    for (const Run& run : runs) {
      for (int i = 0; i < run.count && (law == nullptr || substanceOf(run).law == law); ++i) {
        slots.push_back(run.first + i);
      }
    }
    return slots;
  };
  const std::vector<int> slots = slotsOf(nullptr);
  if (!archive.isReading()) {
    archive.rows("Runs").write("", runs.size(), [&](int run) {
      return StoredRun{blockOf(runs[run].tile.key), runs[run].tile.field, runs[run].tile.label,
                       runs[run].kind, runs[run].count};
    });
    archive.rows("Points").write("Id", slots.size(), [&](int i) { return store.idOf(slots[i]); });
    if (auto count = static_cast<double>(slots.size()); isOpen()) {
      archive.totals("Throughflow")("Particles", count);
    }
  }
  store.transferRows(archive.rows("Points"), 0, namesOfMotion(space.layout.dimension), slots, {});
  std::set<const MaterialLaw*> laws;
  for (const Substance& substance : substances) {
    if (const MaterialLaw* law = substance.law; laws.insert(law).second) {
      store.transferRows(archive.rows(law->name), space.layout.lawRow(), law->stateNames,
                         slotsOf(law), 0);
    }
  }
  rigidBodies.transferState(archive);
  archive.shared("Pieces")("BrokenPoints", brokenCount_);

  if (archive.isReading()) {
    store.pad(threads);
    partition = {};
  }
  if (archive.hasLayout()) {
    partition.transferCuts(archive, globalIds.ranks().count());
  } else {
    sort(threads, {});
  }
}

}  // namespace pm::mpm
