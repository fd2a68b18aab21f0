#pragma once

#include <algorithm>

#include "Core/Backends/Cuda/Excerpts.h"
#include "Core/Backends/Cuda/PointView.h"
#include "Core/Backends/Cuda/Tallies.h"

namespace pm::PM_THREAD_LANES {

/// Gives a particle its tile, and a key for its place in that: by kind, and then by cell.
struct RehomeThread {
  mpm::Layout layout;
  mpm::Spline spline;
  float* const* rows;
  const int* kinds;
  mpm::BlockKey* tiles;
  int* ranks;
  int* slots;

  PM_PORTABLE void operator()(int slot, Largest& farthest) const {
    mpm::BlockKey tile = tiles[slot];
    int rank = kinds[slot];
    for (int axis = layout.dimension - 1; axis >= 0 && tile != device::PointLabels::unused;
         --axis) {
      float& anchor = rows[layout.anchorRow() + axis][slot];
      const int shift = mpm::rehome(layout, anchor, rows[layout.travelRow() + axis][slot]);
      raiseTo(farthest.value, std::fabs(static_cast<float>(mpm::blockAlong(tile, axis) + shift)));
      tile += mpm::keyStepAlong(axis, shift);
      rank = rank * layout.tileEdge() +
             (static_cast<int>(anchor - spline.lead()) & (layout.tileEdge() - 1));
    }
    tiles[slot] = tile;
    ranks[slot] = rank;
    slots[slot] = slot;
  }
};

struct StartsRun {
  const mpm::BlockKey* tiles;
  const int* kinds;
  PM_PORTABLE bool operator()(int slot) const {
    return slot == 0 || tiles[slot] != tiles[slot - 1] || kinds[slot] != kinds[slot - 1];
  }
};

/// Divides runs that are longer than `most`. First it counts the parts, and then lists them.
struct DivideThread {
  const int* wholeFirsts;
  int most;
  int* firstParts;
  int* firstSlots;

  PM_PORTABLE void operator()(int whole) const {
    const int count = dividedUp(wholeFirsts[whole + 1] - wholeFirsts[whole], most);
    if (firstSlots == nullptr) {
      firstParts[whole] = count;
      return;
    }
    for (int part = 0; part < count; ++part) {
      firstSlots[firstParts[whole] + part] = wholeFirsts[whole] + part * most;
    }
  }
};

/// For each of the eight parts of each run's tile: its block. Once those are sorted, it links
/// the run and the block.
struct PartThread {
  PointView view;
  int runCount;
  mpm::Site* blocks;
  int* runBlocks;
  RunRange* blockRuns;

  PM_PORTABLE void operator()(int index) const {
    const int run = index / 8;
    const int part = index % view.layout.blocksInTile();
    const auto tileOf = [&](int other) { return view.tileAt(view.firstSlots[other]); };
    mpm::Site block = tileOf(run);
    block.key += keyStepToPart(part);
    if (runBlocks == nullptr) {
      blocks[index] = block;
      return;
    }
    runBlocks[index] = placeIn(view.blocks, view.blockCount, block);
    RunRange& range = blockRuns[8 * runBlocks[index] + index % 8];
    if (run == 0 || tileOf(run - 1) != tileOf(run)) {
      range.first = run;
    }
    if (run + 1 == runCount || tileOf(run + 1) != tileOf(run)) {
      range.end = run + 1;
    }
  }
};

struct RunThread {
  PointView view;
  mpm::Run* runs;

  PM_PORTABLE void operator()(int run) const {
    const int first = view.firstSlots[run];
    runs[run] = {view.tileAt(first), view.fieldKindAt(first).kind, first,
                 view.firstSlots[run + 1] - first};
  }
};

struct WatchThread {
  const int* ids;
  const int* watched;
  int watchedCount;
  int* slots;

  PM_PORTABLE void operator()(int slot) const {
    if (const int place = placeIn(watched, watchedCount, ids[slot]); place >= 0) {
      slots[place] = slot;
    }
  }
};

/// The particles on the device, sorted by tile, field, kind and cell, and the blocks that those
/// tiles cover.
class SortedPoints {
 public:
  explicit SortedPoints(const device::PointPlan& plan)
      : layout_(plan.layout), spline_(plan.spline), rows_(plan.rowCount) {
    pointKinds_.load(plan.kinds);
    watched_.load(plan.watched);
    watchedSlots_.resize(watched_.size());
  }

  void upload(const float* const* rows, const device::PointLabels& labels,
              const std::vector<device::FieldKind>& fieldKinds) {
    for (std::size_t row = 0; row < rows_.size(); ++row) {
      rows_[row].load(rows[row], labels.ids.size());
    }
    ids_.load(labels.ids);
    kinds_.load(labels.fieldKinds);
    fieldKinds_.load(fieldKinds);
    tiles_.load(labels.tiles);
    count_ =
        static_cast<int>(labels.ids.size() - std::count(labels.tiles.begin(), labels.tiles.end(),
                                                        device::PointLabels::unused));
    listRows();
  }

  device::PointLabels download(float* const* rows) const {
    for (std::size_t row = 0; row < rows_.size(); ++row) {
      rows_[row].copyTo(rows[row]);
    }
    return {ids_.onHost(), kinds_.onHost(), tiles_.onHost()};
  }

  void sort(Algorithms& algorithms) {
    const int slotCount = ids_.count();
    order_.makeRoom(slotCount);
    spareInts_.makeRoom(slotCount);
    farthest_.launchThreads(
        slotCount, RehomeThread{layout_, spline_, rowStarts_.raw(), kinds_.raw(), tiles_.raw(),
                                spareInts_.raw(), order_.raw()});
    if (farthest_.take().value > mpm::farthestBlock) {
      throw mpm::beyondGrid(layout_);
    }
    algorithms.sortByKey(spareInts_, order_);
    permute(tiles_, spareKeys_, slotCount);
    algorithms.sortByKey(tiles_, order_);
    tiles_.resize(count_);
    permute(ids_, spareInts_, count_);
    permute(kinds_, spareInts_, count_);
    for (DeviceArray<float>& row : rows_) {
      permute(row, spareRow_, count_);
    }
    listRows();
    launchThreads(watched_.empty() ? 0 : count_,
                  WatchThread{ids_.raw(), watched_.raw(), static_cast<int>(watched_.size()),
                              watchedSlots_.raw()});
    findRuns(algorithms);
    mapBlocks(algorithms);
  }

  device::PointIndex index() {
    DeviceArray<mpm::Run> runs;
    runs.makeRoom(runCount());
    launchThreads(runCount(), RunThread{view(), runs.raw()});
    return {blocks_.onHost(), runs.onHost(), watchedSlots_.onHost()};
  }

  std::vector<int> idsAt(DeviceArray<int>& slots) {
    spareInts_.makeRoom(slots.size());
    launchThreads(slots.count(), GatherThread<int>{slots.raw(), ids_.raw(), spareInts_.raw()});
    return spareInts_.onHost();
  }

  int count() const { return count_; }
  int runCount() const { return firstSlots_.count() - 1; }

  /// Without the grid's layers and walls.
  PointView view() {
    return {layout_,
            spline_,
            rowStarts_.raw(),
            tiles_.raw(),
            kinds_.raw(),
            fieldKinds_.raw(),
            pointKinds_.raw(),
            firstSlots_.raw(),
            runBlocks_.raw(),
            watchedSlots_.raw(),
            static_cast<int>(blocks_.size()),
            blocks_.raw(),
            blockRuns_.raw(),
            {},
            {},
            nullptr,
            nullptr,
            nullptr};
  }

 private:
  template <class T>
  void permute(DeviceArray<T>& values, DeviceArray<T>& spare, int count) {
    spare.makeRoom(count);
    launchThreads(count, GatherThread<T>{order_.raw(), values.raw(), spare.raw()});
    values.swap(spare);
  }

  void listRows() {
    std::vector<float*> starts(rows_.size());
    std::transform(rows_.begin(), rows_.end(), starts.begin(),
                   [](DeviceArray<float>& row) { return row.raw(); });
    rowStarts_.load(starts);
  }

  void findRuns(Algorithms& algorithms) {
    // A team takes one, and the device needs some thousands to be busy.
    constexpr int wantedRuns = 2048;
    const int most = teamSize * std::clamp(count_ / teamSize / wantedRuns, 2, 32);
    DeviceArray<int>& wholeFirsts = order_;
    DeviceArray<int>& firstParts = spareInts_;
    algorithms.select(count_, StartsRun{tiles_.raw(), kinds_.raw()}, wholeFirsts);
    const int wholeCount = wholeFirsts.count();
    wholeFirsts.resize(wholeCount + 1, count_);
    firstParts.makeRoom(wholeCount + 1);
    launchThreads(wholeCount, DivideThread{wholeFirsts.raw(), most, firstParts.raw(), nullptr});
    firstSlots_.assign(algorithms.sumCounts(firstParts) + 1, count_);
    launchThreads(wholeCount,
                  DivideThread{wholeFirsts.raw(), most, firstParts.raw(), firstSlots_.raw()});
  }

  void mapBlocks(Algorithms& algorithms) {
    const int partCount = 8 * runCount();
    blocks_.makeRoom(partCount);
    launchThreads(partCount, PartThread{view(), runCount(), blocks_.raw(), nullptr, nullptr});
    algorithms.sortDistinct(blocks_);
    runBlocks_.makeRoom(partCount);
    blockRuns_.assign(8 * blocks_.size(), {0, 0});
    launchThreads(partCount,
                  PartThread{view(), runCount(), nullptr, runBlocks_.raw(), blockRuns_.raw()});
  }

  mpm::Layout layout_;
  mpm::Spline spline_;
  int count_ = 0;
  std::vector<DeviceArray<float>> rows_;
  DeviceArray<float*> rowStarts_;
  DeviceArray<int> ids_;
  DeviceArray<int> kinds_;
  DeviceArray<device::FieldKind> fieldKinds_;
  DeviceArray<device::PointKind> pointKinds_;
  DeviceArray<mpm::BlockKey> tiles_;
  DeviceArray<int> firstSlots_;
  DeviceArray<int> runBlocks_;
  DeviceArray<mpm::Site> blocks_;
  DeviceArray<RunRange> blockRuns_;
  DeviceArray<int> watched_;
  DeviceArray<int> watchedSlots_;

  DeviceArray<int> order_;
  DeviceArray<int> spareInts_;
  DeviceArray<mpm::BlockKey> spareKeys_;
  DeviceArray<float> spareRow_;
  Tallies<Largest> farthest_;
};

}  // namespace pm::PM_THREAD_LANES
