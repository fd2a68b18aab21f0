#pragma once

#include <thrust/copy.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/unique.h>

#include <algorithm>

#include "Core/Backends/Cuda/DeviceArray.h"
#include "Core/Backends/Cuda/PointView.h"

namespace pm::PM_THREAD_LANES {

struct RehomeThread {
  mpm::Layout layout;
  float* const* rows;
  mpm::BlockKey* tiles;
  double* farthest;

  PM_PORTABLE void operator()(int slot) const {
    for (int axis = 0; axis < layout.dimension && tiles[slot] != device::PointLabels::unused;
         ++axis) {
      const int shift = mpm::rehome(layout, rows[layout.anchorRow() + axis][slot],
                                    rows[layout.travelRow() + axis][slot]);
      raiseAtomically(farthest, std::fabs(1.0 * mpm::blockAlong(tiles[slot], axis) + shift));
      tiles[slot] += mpm::keyStepAlong(axis, shift);
    }
  }
};

struct CountThread {
  int* numbers;
  PM_PORTABLE void operator()(int index) const { numbers[index] = index; }
};

template <class T>
struct GatherThread {
  const int* order;
  const T* from;
  T* to;
  PM_PORTABLE void operator()(int index) const { to[index] = from[order[index]]; }
};

struct StartsRun {
  const mpm::BlockKey* tiles;
  const int* kinds;
  PM_PORTABLE bool operator()(int slot) const {
    return slot == 0 || tiles[slot] != tiles[slot - 1] || kinds[slot] != kinds[slot - 1];
  }
};

/// For each of the eight parts of each run's tile: its block's key, or once those are sorted, its
/// number.
struct PartThread {
  PointView view;
  mpm::BlockKey* keys;
  int* numbers;

  PM_PORTABLE void operator()(int index) const {
    const mpm::BlockKey key =
        view.tiles[view.firstSlots[index / 8]] + keyStepToPart(index % view.layout.blocksInTile());
    if (numbers == nullptr) {
      keys[index] = key;
    } else {
      numbers[index] = placeIn(view.blocks, view.blockCount, key);
    }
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

/// The particles on the device, sorted by tile and kind, and the blocks that those tiles cover.
class SortedPoints {
 public:
  explicit SortedPoints(const device::PointPlan& plan)
      : layout_(plan.layout),
        spline_(plan.spline),
        hasKinds_(plan.kinds.size() > 1),
        rows_(plan.rowCount) {
    watched_.load(plan.watched);
    watchedSlots_.resize(watched_.size());
  }

  void upload(const float* const* rows, const device::PointLabels& labels) {
    for (std::size_t row = 0; row < rows_.size(); ++row) {
      rows_[row].load(rows[row], labels.ids.size());
    }
    ids_.load(labels.ids);
    kinds_.load(labels.kinds);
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

  void sort() {
    const int slotCount = static_cast<int>(ids_.size());
    farthest_.assign(1, 0.0);
    launchThreads(slotCount,
                  RehomeThread{layout_, rowStarts_.raw(), tiles_.raw(), farthest_.raw()});
    if (farthest_.onHost().front() > mpm::farthestBlock) {
      throw mpm::beyondGrid(layout_);
    }
    order_.makeRoom(slotCount);
    launchThreads(slotCount, CountThread{order_.raw()});
    if (hasKinds_) {
      spareInts_.load(kinds_);
      sortByKey(spareInts_, order_);
      permute(tiles_, spareKeys_, slotCount);
    }
    sortByKey(tiles_, order_);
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
    mapBlocks();
  }

  int runCount() const { return runCount_; }

  /// Without the grid's layers and walls.
  PointView view() {
    return {layout_,
            spline_,
            rowStarts_.raw(),
            tiles_.raw(),
            kinds_.raw(),
            firstSlots_.raw(),
            runBlocks_.raw(),
            watchedSlots_.raw(),
            static_cast<int>(blocks_.size()),
            blocks_.raw(),
            {},
            {},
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

  void mapBlocks() {
    firstSlots_.makeRoom(count_ + 1);
    const thrust::counting_iterator<int> slots(0);
    withThrust("Scans", [&](auto policy) {
      runCount_ = static_cast<int>(thrust::copy_if(policy, slots, slots + count_, firstSlots_.raw(),
                                                   StartsRun{tiles_.raw(), kinds_.raw()}) -
                                   firstSlots_.raw());
    });
    firstSlots_.resize(runCount_);
    firstSlots_.resize(runCount_ + 1, count_);
    blocks_.resize(8L * runCount_);
    runBlocks_.resize(blocks_.size());
    launchThreads(8 * runCount_, PartThread{view(), blocks_.raw(), nullptr});
    sortKeys(blocks_);
    withThrust("Scans", [&](auto policy) {
      blocks_.resize(thrust::unique(policy, blocks_.raw(), blocks_.end()) - blocks_.raw());
    });
    launchThreads(8 * runCount_, PartThread{view(), nullptr, runBlocks_.raw()});
  }

  mpm::Layout layout_;
  mpm::Spline spline_;
  bool hasKinds_;
  int count_ = 0;
  int runCount_ = 0;
  std::vector<DeviceArray<float>> rows_;
  DeviceArray<float*> rowStarts_;
  DeviceArray<int> ids_;
  DeviceArray<int> kinds_;
  DeviceArray<mpm::BlockKey> tiles_;
  DeviceArray<int> firstSlots_;
  DeviceArray<int> runBlocks_;
  DeviceArray<mpm::BlockKey> blocks_;
  DeviceArray<int> watched_;
  DeviceArray<int> watchedSlots_;

  DeviceArray<int> order_;
  DeviceArray<int> spareInts_;
  DeviceArray<mpm::BlockKey> spareKeys_;
  DeviceArray<float> spareRow_;
  DeviceArray<double> farthest_;
};

}  // namespace pm::PM_THREAD_LANES
