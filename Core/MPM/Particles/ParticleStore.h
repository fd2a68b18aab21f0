#pragma once

#include <climits>
#include <numeric>

#include "Core/MPM/Grid/Space.h"
#include "Core/MPM/Particles/Parts.h"
#include "Core/Parallel/GlobalIds.h"
#include "Core/Parallel/Partition.h"
#include "Core/Platform/AlignedVector.h"
#include "Core/State/Archive.h"

namespace pm::mpm {

/// The particles' changing state, sorted by tile. A particle's slot changes with each sort.
class ParticleStore {
 public:
  ParticleStore() = default;

  /// Particles at `positions` (in cells) with all other rows 0. Until the first sort, slot = index,
  /// and then this rank's margin is dropped. They have `moved` from there, unless that is empty.
  ParticleStore(Layout layout, int rowCount, const GlobalIds& globalIds, const Points& positions,
                const Eigen::Matrix3Xd& moved, const std::vector<int>& kinds,
                const std::vector<int>& pieces, const Parts& parts);

  /// Of a particle, for sort(): it leaves the run.
  static constexpr int noField = -1;

  /// In cells, a new particle's place at rest and its way from there.
  struct Entry {
    int id;
    Vector3 position;
    Vector3 moved;
    int piece;
    int label;
    int kind;
  };
  /// Gives them the next slots, with all other rows 0. A sort must follow.
  void add(const std::vector<Entry>& entries);

  /// With the same rows, and no particles.
  ParticleStore emptied() const;

  /// Gives each particle to the tile that it is now at home in, on the rank that `partition` gives
  /// that tile's first block to. `fields`, by slot, are their new ones; those beyond its end keep
  /// theirs. So it is with `labels`.
  void sort(const Ranks& ranks, const Partition& partition, int threads,
            const std::vector<int>& fields = {}, const std::vector<int>& labels = {});

  /// Until the next sort.
  void addEmptyTiles(const std::vector<Site>& tiles);

  /// Copies some slots, as particles of `run`, for append().
  void pack(const Run& run, const std::vector<int>& slots, Buffer& buffer) const;
  /// The runs are out of order until the next sort.
  void append(Mailbox&& mailbox);

  /// For rows that were written in another order, without padding. A sort must follow.
  void relabel(std::vector<int> ids, std::vector<Run> runs) {
    ids_ = std::move(ids);
    runs_ = std::move(runs);
  }

  /// Lets slotOf() find these ids.
  void watch(std::vector<int> ids);
  const std::vector<int>& watched() const { return watched_; }

  Layout layout() const { return layout_; }

  int rowCount() const { return static_cast<int>(rows_.size()); }
  float* const* rows() { return rowStarts_.data(); }
  float& at(int row, int slot) { return rows_[row][slot]; }
  float at(int row, int slot) const { return rows_[row][slot]; }

  /// In order of tile. Tile t has runs firstRun(t) … firstRun(t + 1) − 1.
  const std::vector<Run>& runs() const { return runs_; }
  const std::vector<Site>& tiles() const { return tiles_; }
  int firstRun(int tile) const { return firstRuns_[tile]; }
  bool hasParticles(int tile) const { return firstRuns_[tile + 1] > firstRuns_[tile]; }

  int slotCount() const { return static_cast<int>(ids_.size()); }
  int particleCount() const {
    return std::accumulate(runs_.begin(), runs_.end(), 0,
                           [](int count, const Run& run) { return count + run.count; });
  }
  int idOf(int slot) const { return ids_[slot]; }
  /// −1 if another rank has it.
  int slotOf(int id) const;
  int tileOfSlot(int slot) const { return groupTiles_[slot / runAlignment]; }
  int fieldOfSlot(int slot) const { return tiles_[tileOfSlot(slot)].field; }
  /// By slot.
  std::vector<int> fields() const;
  Vector3 positionInTile(int slot) const;

  /// In cells, given where the particle started.
  Vector3 displacementAt(int slot, const Vector3& start) const;

  /// To restore: the runs, whose particles follow each other in `ids`, with all rows 0. pad() must
  /// follow once the rows are set.
  void assign(std::vector<Run> runs, const std::vector<int>& ids);
  void pad(int threads);
  /// A column for each row from `firstRow`, with these slots.
  void transferRows(const Table& table, int firstRow, const std::vector<std::string>& names,
                    const std::vector<int>& slots, Table::Fallback fallback);

 private:
  struct Parcel;
  void enter(int slot, const Entry& entry);
  std::vector<Parcel> splitRuns(const std::vector<int>& fields, const std::vector<int>& labels,
                                std::vector<int>& parcelOfSlot, int threads);
  void sendAway(std::vector<Parcel>& parcels, std::vector<int>& parcelOfSlot, const Ranks& ranks,
                const Partition& partition);
  void appendRun(Buffer& buffer);
  int joinParcels(std::vector<Parcel>& parcels);
  void permute(const std::vector<int>& sources, int threads);
  void index(int threads);
  void indexTiles();

  Layout layout_{3};
  std::vector<AlignedVector<float>> rows_;
  std::vector<int> ids_;
  std::vector<Run> runs_;

  std::vector<float*> rowStarts_;
  std::vector<Site> tiles_;
  std::vector<int> firstRuns_;
  std::vector<int> watched_;
  std::vector<int> watchedSlots_;
  std::vector<bool> mayBeWatched_;  ///< By the low bits of the id.
  int firstFreshSlot_ = INT_MAX;    ///< The runs from there on are in order of id.
  std::vector<int> groupTiles_;
  AlignedVector<float> spareRow_;
};

}  // namespace pm::mpm
