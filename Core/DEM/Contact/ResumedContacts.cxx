// How a frame shows the loads in a ContactSystem, and how a Start puts them back. It holds forces
// and pressures, not overlaps: a wall that has moved or a stiffer material then throws nothing.

#include <unordered_map>

#include "Core/DEM/Contact/ContactSystem.h"
#include "Core/Stepping/Start.h"

namespace pm::dem {
namespace {

// A contact has the force of its normal spring, its shear force and its torque against rolling, as
// they act on the first particle. With a wall, the normal and the gap follow.
enum ContactRow { Push, Shear, Rolling = 4, pairRows = 7, Normal = 7, Gap = 10, wallRows };

constexpr const char* pairTable = "ContactLoads";
constexpr const char* wallTable = "WallContactLoads";
constexpr const char* dropTable = "DropPressures";

// As WallTouches, which takes a touch for an earlier one if their normals are this close.
constexpr double matchingNormal = 0.7;
constexpr double mostGapInRadii = 4;

template <int Ids, int Rows>
class TableWriter {
 public:
  void add(const std::array<int, Ids>& ids, const Eigen::Matrix<double, Rows, 1>& values) {
    if (const Eigen::Matrix<float, Rows, 1> narrow = values.template cast<float>();
        narrow.allFinite()) {
      ids_.insert(ids_.end(), ids.begin(), ids.end());
      values_.insert(values_.end(), narrow.data(), narrow.data() + Rows);
    }
  }

  /// Joins the parts into one table, if they have anything.
  static void append(const std::vector<TableWriter>& parts, const char* name, int threads,
                     std::vector<StateTable>& tables) {
    std::vector<Eigen::Index> firsts = {0};
    for (const TableWriter& part : parts) {
      firsts.push_back(firsts.back() + static_cast<Eigen::Index>(part.ids_.size() / Ids));
    }
    if (firsts.back() == 0) {
      return;
    }
    tables.push_back({name, largeMatrix<Eigen::MatrixXi>(Ids, firsts.back()),
                      largeMatrix<Eigen::MatrixXf>(Rows, firsts.back())});
    parallelFor(static_cast<int>(parts.size()), threads, [&](int index) {
      const TableWriter& part = parts[index];
      std::copy(part.ids_.begin(), part.ids_.end(), tables.back().ids.data() + Ids * firsts[index]);
      std::copy(part.values_.begin(), part.values_.end(),
                tables.back().values.data() + Rows * firsts[index]);
    });
  }

 private:
  std::vector<int> ids_;
  std::vector<float> values_;
};

struct StoredLoad {
  int otherId;
  const float* values;

  Vector3 vectorAt(int row) const { return Eigen::Vector3f::Map(values + row).cast<double>(); }
};

// By the global id of the first particle.
using StoredLoads = std::unordered_multimap<int, StoredLoad>;

StoredLoads loadsIn(const Start& earlier, const char* name, int ids, int rows,
                    const std::function<bool(int)>& isWanted) {
  StoredLoads loads;
  for (const StateTable* table : earlier.tablesOf(name, ids, rows)) {
    for (Eigen::Index i = 0; i < table->ids.cols(); ++i) {
      if (table->ids(0, i) >= 0 && isWanted(table->ids(0, i))) {
        loads.emplace(table->ids(0, i), StoredLoad{table->ids(ids - 1, i), &table->values(0, i)});
      }
    }
  }
  return loads;
}

// The overlap to forgive, so that pushAt(forgiven) is no more than `push`.
template <class PushAt>
double forgivenFor(double push, double most, const PushAt& pushAt) {
  if (pushAt(0) <= push + 1e-6 * std::abs(push)) {
    return 0;
  }
  double least = 0;
  for (int halving = 0; halving < 40; ++halving) {
    const double middle = (least + most) / 2;
    (pushAt(middle) > push ? least : most) = middle;
  }
  return most;
}

// The normal spring between two spheres.
class PairSpring {
 public:
  PairSpring(const Spheres& spheres, const PairTouch& touch)
      : joint_(jointOf(spheres, touch.first, touch.second)),
        pressed_(spheres[touch.first].radius + spheres[touch.second].radius -
                 (spheres[touch.first].position - spheres[touch.second].position).norm() +
                 joint_[law::PullOffGap]) {}

  // How far it is pressed if nothing is forgiven.
  double pressed() const { return pressed_; }

  double pushAt(double forgiven) const {
    if (joint_[law::JkrPullOff] > 0) {
      const law::Adhesion<double> adhesion = law::adhesionOf(joint_, pressed_ - forgiven, 1.0);
      return law::normalSpring(joint_, adhesion.hertzOverlap).force - adhesion.pull;
    }
    return law::normalSpring(joint_, std::max(pressed_ - forgiven, 0.0)).force - joint_[law::Pull];
  }

 private:
  law::Joint<double> joint_;
  double pressed_;
};

// That of the contact's own spring, without a liquid's pressure.
double pushOn(WallTouch touch, double forgiven, const WallForces& forces, const Spheres& spheres,
              const Liquid& liquid) {
  touch.memory.forgiven = forgiven;
  const Sphere& sphere = spheres[touch.sphere];
  return forces.contactAt(touch, 0, spheres, liquid).force.spring -
         (sphere.role == Role::Drop ? liquid.wallPressure(sphere, touch).second : 0);
}

}  // namespace

std::vector<StateTable> ContactSystem::stateTables(int threads) const {
  const ContactUnits& units = spheres_.units;
  const Chunks& chunks = spheres_.chunks;
  std::vector<TableWriter<2, pairRows>> pairs(chunks.count());
  std::vector<TableWriter<1, wallRows>> walls(chunks.count());
  std::vector<TableWriter<1, 1>> drops(chunks.count());
  parallelFor(chunks.count(), team(threads), [&](int chunk) {
    for (const PairTouch& touch : pairs_.touchesOf(chunk)) {
      const int first = globalIdAt(touch.first);
      const int second = globalIdAt(touch.second);
      // Of two chunks or ranks that share a contact, one shows it.
      if (touch.first < chunks.first(chunk) ||
          (ghostAt(touch.second) != nullptr && second < first)) {
        continue;
      }
      const law::Memory<float> memory = (first < second ? touch : touch.turned()).memory;
      Eigen::Matrix<double, pairRows, 1> row;
      row << PairSpring(spheres_, touch).pushAt(units.length * memory.forgiven),
          units.force() * Eigen::Vector3f::Map(memory.shear.at).cast<double>(),
          units.force() * units.length * Eigen::Vector3f::Map(memory.rolling.at).cast<double>();
      pairs[chunk].add({std::min(first, second), std::max(first, second)}, row);
    }
    for (const WallTouch& touch : touches_.of(chunk)) {
      if (const law::Memory<double>& memory = touch.memory; memory.forgiven >= 0) {
        Eigen::Matrix<double, wallRows, 1> row;
        row << pushOn(touch, memory.forgiven, wallForces_, spheres_, liquid_),
            Vector3::Map(memory.shear.at), Vector3::Map(memory.rolling.at), touch.normal, touch.gap;
        walls[chunk].add({globalIdAt(touch.sphere)}, row);
      }
    }
    for (int slot = chunks.first(chunk); slot < chunks.end(chunk) && state_.hasLiquid; ++slot) {
      if (spheres_[slot].role == Role::Drop) {
        drops[chunk].add({globalIdAt(slot)},
                         Eigen::Matrix<double, 1, 1>(liquid_.pressureOf(slot, spheres_)));
      }
    }
  });
  std::vector<StateTable> tables;
  TableWriter<2, pairRows>::append(pairs, pairTable, team(threads), tables);
  TableWriter<1, wallRows>::append(walls, wallTable, team(threads), tables);
  TableWriter<1, 1>::append(drops, dropTable, team(threads), tables);
  return tables;
}

// Only an earlier touch tells that a sphere hangs from a wall, or is pressed through one.
void ContactSystem::expectWalls(const Start& earlier, const std::function<int(int)>& idOf) {
  const auto isHere = [&](int globalId) {
    return !walls().empty() && idOf(globalId) >= 0 && slotOf(idOf(globalId)) >= 0;
  };
  const std::vector<WallHold>& holds = wallForces_.holds();
  const auto holding = std::find_if(holds.begin(), holds.end(),
                                    [](WallHold hold) { return hold != WallHold::None; });
  const int wall = holding == holds.end() ? 0 : static_cast<int>(holding - holds.begin());
  for (const auto& [globalId, load] : loadsIn(earlier, wallTable, 1, wallRows, isHere)) {
    const int id = idOf(globalId);
    const double most = mostGapInRadii * spheres_[slotOf(id)].radius;
    looseWalls_.push_back({id,
                           wall,
                           load.vectorAt(Normal).normalized(),
                           std::clamp<double>(load.values[Gap], -most, most),
                           {0}});
  }
}

void ContactSystem::resumeLoads(const Start& earlier, int threads) {
  std::vector<bool> isListed;
  for (int slot = 0; slot < spheres_.count(); ++slot) {
    isListed.resize(std::max<std::size_t>(isListed.size(), globalIdAt(slot) + 1));
    isListed[globalIdAt(slot)] = true;
  }
  const auto isHere = [&](int id) {
    return id < static_cast<int>(isListed.size()) && isListed[id];
  };
  const StoredLoads pairs = loadsIn(earlier, pairTable, 2, pairRows, isHere);
  const StoredLoads walls = loadsIn(earlier, wallTable, 1, wallRows, isHere);
  const StoredLoads drops = loadsIn(earlier, dropTable, 1, 1, isHere);

  const auto resumePair = [&](PairTouch& touch) {
    const int first = globalIdAt(touch.first);
    const int second = globalIdAt(touch.second);
    const auto [begin, end] = pairs.equal_range(std::min(first, second));
    const auto found = std::find_if(
        begin, end, [&](auto& entry) { return entry.second.otherId == std::max(first, second); });
    if (found == end) {
      return;
    }
    const StoredLoad& load = found->second;
    const ContactUnits& units = spheres_.units;
    const PairSpring spring(spheres_, touch);
    const double forgiven = forgivenFor(load.values[Push], std::max(spring.pressed(), 0.0),
                                        [&](double trial) { return spring.pushAt(trial); });
    touch.memory.forgiven = static_cast<float>(forgiven / units.length);
    const double scale = (first < second ? 1 : -1) / units.force();
    Eigen::Vector3f::Map(touch.memory.shear.at) = (scale * load.vectorAt(Shear)).cast<float>();
    Eigen::Vector3f::Map(touch.memory.rolling.at) =
        (scale / units.length * load.vectorAt(Rolling)).cast<float>();
  };
  const auto resumeWall = [&](WallTouch& touch) {
    const StoredLoad* load = nullptr;
    double closest = matchingNormal;
    for (auto [entry, end] = walls.equal_range(globalIdAt(touch.sphere)); entry != end; ++entry) {
      if (const double cosine = entry->second.vectorAt(Normal).normalized().dot(touch.normal);
          cosine > closest) {
        closest = cosine;
        load = &entry->second;
      }
    }
    if (load != nullptr) {
      const double most = 2 * spheres_[touch.sphere].radius + std::abs(touch.gap);
      touch.memory.forgiven = forgivenFor(load->values[Push], most, [&](double trial) {
        return pushOn(touch, trial, wallForces_, spheres_, liquid_);
      });
      Vector3::Map(touch.memory.shear.at) = load->vectorAt(Shear);
      Vector3::Map(touch.memory.rolling.at) = load->vectorAt(Rolling);
    }
  };
  const Chunks& chunks = spheres_.chunks;
  parallelFor(chunks.count(), team(threads), [&](int chunk) {
    pairs_.revise(chunk, spheres_, state_.skin, resumePair);
    std::for_each(touches_.of(chunk).begin(), touches_.of(chunk).end(), resumeWall);
  });
  for (int slot = 0; slot < chunks.slots; ++slot) {
    if (const auto found = drops.find(globalIdAt(slot));
        found != drops.end() && spheres_[slot].role == Role::Drop) {
      liquid_.restorePressure(slot, found->second.values[0], spheres_);
    }
  }
}

}  // namespace pm::dem
