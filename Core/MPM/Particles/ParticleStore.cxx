#include "Core/MPM/Particles/ParticleStore.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <tuple>

#include "Core/Platform/Threads.h"

namespace pm::mpm {
namespace {

constexpr int watchMask = (1 << 18) - 1;

double anchorNear(double cells) { return std::round(cells * anchorsInCell) / anchorsInCell; }

int padded(int count) { return (count + runAlignment - 1) / runAlignment * runAlignment; }

void requireInGrid(const Vector3& block, Layout layout) {
  if (!(block.cwiseAbs().maxCoeff() <= farthestBlock)) {
    throw beyondGrid(layout);
  }
}

}  // namespace

// The particles of an old run that go to one new run.
struct ParticleStore::Parcel {
  Run to;
  Site origin;  ///< Orders the parcels of a new run, on whichever ranks they start.
  int fromRun;
  int number;  ///< Among that run's parcels.
};

ParticleStore::ParticleStore(Layout layout, int rowCount, const GlobalIds& globalIds,
                             const Points& positions, const Eigen::Matrix3Xd& moved,
                             const std::vector<int>& kinds, const std::vector<int>& pieces,
                             const Parts& parts)
    : layout_(layout),
      rows_(rowCount, AlignedVector<float>(positions.size())),
      ids_(positions.size()),
      firstFreshSlot_(0) {
  for (int id = 0; id < slotCount(); ++id) {
    ids_[id] = globalIds.idOf(id);
    if (globalIds.owns(id)) {
      enter(id,
            {ids_[id], positions[id], moved.size() > 0 ? Vector3(moved.col(id)) : Vector3::Zero(),
             pieces[id], parts.labelAt(id), kinds[id]});
    }
  }
}

void ParticleStore::add(const std::vector<Entry>& entries) {
  int slot = slotCount();
  firstFreshSlot_ = std::min(firstFreshSlot_, slot);
  growTightly(ids_, slot + entries.size());
  for (AlignedVector<float>& row : rows_) {
    row.resize(slot);
    growTightly(row, ids_.size(), 0.0F);
  }
  for (const Entry& entry : entries) {
    enter(slot++, entry);
  }
}

// A fresh run holds consecutive ids, so that its order in a tile does not depend on the ranks.
void ParticleStore::enter(int slot, const Entry& entry) {
  ids_[slot] = entry.id;
  Vector3 block = Vector3::Zero();
  for (int axis = 0; axis < layout_.dimension; ++axis) {
    const double shift = entry.moved[axis];
    const double anchor = anchorNear(entry.position[axis]) + anchorNear(shift);
    at(layout_.travelRow() + axis, slot) = static_cast<float>(shift - anchorNear(shift));
    block[axis] = std::floor((anchor - layout_.homeStart()) / layout_.blockEdge());
    at(layout_.anchorRow() + axis, slot) =
        static_cast<float>(anchor - block[axis] * layout_.blockEdge());
  }
  requireInGrid(block, layout_);
  const Site tile{keyOf(block.cast<int>()), fieldOf(entry.piece, 0), entry.label};
  if (runs_.empty() || slot == firstFreshSlot_ || runs_.back().tile != tile ||
      runs_.back().kind != entry.kind || runs_.back().first + runs_.back().count != slot ||
      ids_[slot - 1] + 1 != entry.id) {
    runs_.push_back({tile, entry.kind, slot, 0});
  }
  ++runs_.back().count;
}

ParticleStore ParticleStore::emptied() const {
  ParticleStore empty;
  empty.layout_ = layout_;
  empty.rows_.resize(rows_.size());
  return empty;
}

void ParticleStore::sort(const Ranks& ranks, const Partition& partition, int threads,
                         const std::vector<int>& fields, const std::vector<int>& labels) {
  std::vector<int> parcelOfSlot(ids_.size());
  std::vector<Parcel> parcels = splitRuns(fields, labels, parcelOfSlot, threads);
  if (ranks.areSeveral()) {
    sendAway(parcels, parcelOfSlot, ranks, partition);
  }
  firstFreshSlot_ = INT_MAX;
  const std::vector<Run> oldRuns = runs_;
  std::vector<int> firstParcels(oldRuns.size() + 1);
  for (const Parcel& parcel : parcels) {
    ++firstParcels[parcel.fromRun + 1];
  }
  std::partial_sum(firstParcels.begin(), firstParcels.end(), firstParcels.begin());

  std::vector<int> nextSlots(parcels.size(), -1);
  parcels.erase(std::remove_if(parcels.begin(), parcels.end(),
                               [](const Parcel& parcel) { return parcel.to.count == 0; }),
                parcels.end());
  std::vector<int> sources(joinParcels(parcels));
  for (const Parcel& parcel : parcels) {
    nextSlots[firstParcels[parcel.fromRun] + parcel.number] = parcel.to.first;
  }
  parallelFor(static_cast<int>(oldRuns.size()), threads, [&](int index) {
    const Run& run = oldRuns[index];
    for (int slot = run.first; slot < run.first + run.count; ++slot) {
      if (int& next = nextSlots[firstParcels[index] + parcelOfSlot[slot]]; next >= 0) {
        sources[next++] = slot;
      }
    }
  });
  for (const Run& run : runs_) {
    const auto end = sources.begin() + run.first + run.count;
    std::fill_n(end, padded(run.count) - run.count, end[-1]);
  }
  permute(sources, threads);
  index(threads);
}

// Also moves each particle's coordinates to its new tile.
std::vector<ParticleStore::Parcel> ParticleStore::splitRuns(const std::vector<int>& fields,
                                                            const std::vector<int>& labels,
                                                            std::vector<int>& parcelOfSlot,
                                                            int threads) {
  std::vector<std::vector<Parcel>> parcelsOfRun(runs_.size());
  parallelFor(static_cast<int>(runs_.size()), threads, [&](int index) {
    const Run& run = runs_[index];
    std::vector<Parcel>& parcels = parcelsOfRun[index];
    for (int slot = run.first; slot < run.first + run.count; ++slot) {
      Eigen::Vector3i shift = Eigen::Vector3i::Zero();
      for (int axis = 0; axis < layout_.dimension; ++axis) {
        shift[axis] = rehome(layout_, at(layout_.anchorRow() + axis, slot),
                             at(layout_.travelRow() + axis, slot));
      }
      const Site tile{run.tile.key + keyStep(shift),
                      slot < static_cast<int>(fields.size()) ? fields[slot] : run.tile.field,
                      slot < static_cast<int>(labels.size()) ? labels[slot] : run.tile.label};
      auto parcel = std::find_if(parcels.begin(), parcels.end(),
                                 [&](const Parcel& other) { return other.to.tile == tile; });
      if (parcel == parcels.end()) {
        requireInGrid(blockOf(tile.key).cast<double>(), layout_);
        parcel = parcels.insert(parcel,
                                {{tile, run.kind, 0, 0},
                                 run.first >= firstFreshSlot_ ? Site{ids_[run.first], 0} : run.tile,
                                 index,
                                 static_cast<int>(parcels.size())});
      }
      parcel->to.count += tile.field != noField ? 1 : 0;
      parcelOfSlot[slot] = parcel->number;
    }
  });
  std::vector<Parcel> parcels;
  for (const std::vector<Parcel>& some : parcelsOfRun) {
    parcels.insert(parcels.end(), some.begin(), some.end());
  }
  return parcels;
}

// Leaves empty the parcels that go, and adds those that come.
void ParticleStore::sendAway(std::vector<Parcel>& parcels, std::vector<int>& parcelOfSlot,
                             const Ranks& ranks, const Partition& partition) {
  Mailbox mailbox;
  std::vector<int> slots;
  for (Parcel& parcel : parcels) {
    const int owner = partition.ownerOf(blockOf(parcel.to.tile.key).cast<double>());
    if (owner == ranks.rank() || parcel.to.count == 0) {
      continue;
    }
    const Run& run = runs_[parcel.fromRun];
    slots.clear();
    for (int slot = run.first; slot < run.first + run.count; ++slot) {
      if (parcelOfSlot[slot] == parcel.number) {
        slots.push_back(slot);
      }
    }
    mailbox[owner].put(parcel.origin);
    pack(parcel.to, slots, mailbox[owner]);
    parcel.to.count = 0;
  }
  for (auto& [rank, buffer] : ranks.exchange(std::move(mailbox))) {
    while (buffer.hasMore()) {
      const auto origin = buffer.take<Site>();
      appendRun(buffer);
      parcels.push_back({runs_.back(), origin, static_cast<int>(runs_.size()) - 1, 0});
    }
  }
  parcelOfSlot.resize(ids_.size());
}

void ParticleStore::pack(const Run& run, const std::vector<int>& slots, Buffer& buffer) const {
  buffer.put(Run{run.tile, run.kind, 0, static_cast<int>(slots.size())});
  const auto packRow = [&](const auto& row) {
    for (const int slot : slots) {
      buffer.put(row[slot]);
    }
  };
  packRow(ids_);
  std::for_each(rows_.begin(), rows_.end(), packRow);
}

void ParticleStore::appendRun(Buffer& buffer) {
  Run& run = runs_.emplace_back(buffer.take<Run>());
  buffer.requireLeft<float>(run.count);
  run.first = slotCount();
  const std::size_t size = run.first + run.count;
  const auto takeRow = [&](auto& row) {
    growTightly(row, size);
    buffer.take(&row[run.first], run.count);
  };
  takeRow(ids_);
  std::for_each(rows_.begin(), rows_.end(), takeRow);
}

void ParticleStore::append(Mailbox&& mailbox) {
  for (auto& [rank, buffer] : mailbox) {
    while (buffer.hasMore()) {
      ids_.resize(padded(slotCount()));
      appendRun(buffer);
    }
  }
  index(1);
}

void ParticleStore::addEmptyTiles(const std::vector<Site>& tiles) {
  tiles_.insert(tiles_.end(), tiles.begin(), tiles.end());
  std::sort(tiles_.begin(), tiles_.end());
  indexTiles();
}

void ParticleStore::watch(std::vector<int> ids) {
  std::sort(ids.begin(), ids.end());
  watched_.assign(ids.begin(), std::unique(ids.begin(), ids.end()));
  mayBeWatched_.assign(ids.empty() ? 0 : watchMask + 1, false);
  for (const int id : watched_) {
    mayBeWatched_[id & watchMask] = true;
  }
}

int ParticleStore::slotOf(int id) const {
  return watchedSlots_[std::lower_bound(watched_.begin(), watched_.end(), id) - watched_.begin()];
}

// Makes the new runs, tells each parcel its first slot, and returns the number of slots.
int ParticleStore::joinParcels(std::vector<Parcel>& parcels) {
  std::sort(parcels.begin(), parcels.end(), [](const Parcel& a, const Parcel& b) {
    return std::tie(a.to.tile, a.to.kind, a.origin) < std::tie(b.to.tile, b.to.kind, b.origin);
  });
  runs_.clear();
  int end = 0;
  for (Parcel& parcel : parcels) {
    if (runs_.empty() || runs_.back().tile != parcel.to.tile ||
        runs_.back().kind != parcel.to.kind) {
      end = padded(end);
      runs_.push_back({parcel.to.tile, parcel.to.kind, end, 0});
    }
    parcel.to.first = end;
    end += parcel.to.count;
    runs_.back().count += parcel.to.count;
  }
  return padded(end);
}

// Row by row, so that sorting needs one spare row and not a second copy of the particles.
void ParticleStore::permute(const std::vector<int>& sources, int threads) {
  const int count = static_cast<int>(sources.size());
  const auto permuteRow = [&](auto& row, auto& spare) {
    if (spare.capacity() < sources.size() || spare.capacity() > sources.size() * 9 / 8 + 1024) {
      spare = std::decay_t<decltype(spare)>();
      spare.reserve(sources.size() + sources.size() / 32);
    }
    spare.resize(count);
    parallelForEach(count, threads,
                    [to = spare.data(), from = row.data(), source = sources.data()](int slot) {
                      to[slot] = from[source[slot]];
                    });
    row.swap(spare);
  };
  for (AlignedVector<float>& row : rows_) {
    permuteRow(row, spareRow_);
  }
  std::vector<int> spareIds;
  permuteRow(ids_, spareIds);
}

void ParticleStore::index(int threads) {
  rowStarts_.clear();
  for (AlignedVector<float>& row : rows_) {
    rowStarts_.push_back(row.data());
  }
  tiles_.clear();
  for (const Run& run : runs_) {
    if (tiles_.empty() || tiles_.back() != run.tile) {
      tiles_.push_back(run.tile);
    }
  }
  indexTiles();
  watchedSlots_.assign(watched_.size(), -1);
  parallelFor(watched_.empty() ? 0 : static_cast<int>(runs_.size()), threads, [&](int index) {
    const Run& run = runs_[index];
    for (int slot = run.first; slot < run.first + run.count; ++slot) {
      const auto found = mayBeWatched_[ids_[slot] & watchMask]
                             ? std::lower_bound(watched_.begin(), watched_.end(), ids_[slot])
                             : watched_.end();
      if (found != watched_.end() && *found == ids_[slot]) {
        watchedSlots_[found - watched_.begin()] = slot;
      }
    }
  });
}

void ParticleStore::indexTiles() {
  firstRuns_ = {0};
  groupTiles_.clear();
  for (int tile = 0, next = 0; tile < static_cast<int>(tiles_.size()); ++tile) {
    for (; next < static_cast<int>(runs_.size()) && runs_[next].tile == tiles_[tile]; ++next) {
      groupTiles_.resize(padded(runs_[next].first + runs_[next].count) / runAlignment, tile);
    }
    firstRuns_.push_back(next);
  }
}

std::vector<int> ParticleStore::fields() const {
  std::vector<int> fields(ids_.size());
  for (const Run& run : runs_) {
    std::fill_n(&fields[run.first], run.count, run.tile.field);
  }
  return fields;
}

Vector3 ParticleStore::positionInTile(int slot) const {
  Vector3 position = Vector3::Zero();
  for (int axis = 0; axis < layout_.dimension; ++axis) {
    position[axis] = at(layout_.anchorRow() + axis, slot) + at(layout_.travelRow() + axis, slot);
  }
  return position;
}

Vector3 ParticleStore::displacementAt(int slot, const Vector3& start) const {
  const Eigen::Vector3i block = blockOf(tiles_[tileOfSlot(slot)].key);
  Vector3 displacement = Vector3::Zero();
  for (int axis = 0; axis < layout_.dimension; ++axis) {
    const double anchor = static_cast<double>(block[axis]) * layout_.blockEdge() +
                          at(layout_.anchorRow() + axis, slot);
    displacement[axis] = anchor - anchorNear(start[axis]) + at(layout_.travelRow() + axis, slot);
  }
  return displacement;
}

void ParticleStore::assign(std::vector<Run> runs, const std::vector<int>& ids) {
  runs_ = std::move(runs);
  ids_.clear();
  auto next = ids.begin();
  for (Run& run : runs_) {
    run.first = slotCount();
    ids_.insert(ids_.end(), next, next + run.count);
    next += run.count;
    ids_.resize(padded(slotCount()), next[-1]);
  }
  for (AlignedVector<float>& row : rows_) {
    row.assign(ids_.size(), 0);
  }
}

void ParticleStore::pad(int threads) {
  for (AlignedVector<float>& row : rows_) {
    for (const Run& run : runs_) {
      const auto end = row.begin() + run.first + run.count;
      std::fill_n(end, padded(run.count) - run.count, end[-1]);
    }
  }
  index(threads);
}

void ParticleStore::transferRows(const Table& table, int firstRow,
                                 const std::vector<std::string>& names,
                                 const std::vector<int>& slots, Table::Fallback fallback) {
  std::vector<float> values(table.isReading() ? slots.size() : 0);
  for (std::size_t i = 0; i < names.size(); ++i) {
    float* const row = rows_[firstRow + i].data();
    if (table.isReading()) {
      table.fixed(names[i], values, fallback);
      for (std::size_t k = 0; k < slots.size(); ++k) {
        row[slots[k]] = values[k];
      }
    } else {
      table.write(names[i], slots.size(), [&](int k) { return row[slots[k]]; });
    }
  }
}

}  // namespace pm::mpm
