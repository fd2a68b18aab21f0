#pragma once

#include "Core/Backends/Cuda/PointView.h"

namespace pm::PM_THREAD_LANES {

/// An entry is one facet near one block: the block's number in the high half, the facet's below.
struct BinView {
  mpm::WallPlacing walls;
  PointView grid;
  int* firstEntries;
  std::int64_t* entries;
  mpm::WallFacet* facets;

  PM_PORTABLE Vec<double, 3> cornerOf(std::int64_t block) const {
    return makeVec<double, 3>([&](int a) { return grid.cornerAlong(grid.blocks[block].key, a); });
  }
  PM_PORTABLE int numberIn(int entry) const { return static_cast<int>(entries[entry] & INT32_MAX); }
};

/// First it counts a block's facets. Once the counts are summed it lists them.
template <bool Lists>
struct BinThread {
  BinView view;

  PM_PORTABLE void operator()(int block) const {
    const Vec<double, 3> corner = view.cornerOf(block);
    int count = 0;
    view.walls.forEachCandidate(corner, [&](int number) {
      if (mpm::WallFacet facet; view.walls.placeIfNear(view.walls.posed(number), corner, facet)) {
        if (Lists) {
          view.entries[view.firstEntries[block] + count] = std::int64_t{block} << 32 | number;
        }
        ++count;
      }
    });
    if (!Lists) {
      view.firstEntries[block] = count;
    }
  }
};

struct FacetThread {
  BinView view;
  bool isNew;

  PM_PORTABLE void operator()(int entry) const {
    const Vec<double, 3> corner = view.cornerOf(view.entries[entry] >> 32);
    if (isNew) {
      view.walls.placeIfNear(view.walls.posed(view.numberIn(entry)), corner, view.facets[entry]);
    } else {
      view.walls.move(view.walls.posed(view.numberIn(entry)), corner, view.facets[entry]);
    }
  }
};

struct ImpulseThread {
  BinView view;
  double* totals;

  PM_PORTABLE void operator()(int entry) const {
    const int wall = view.walls.facets[view.numberIn(entry)].wall;
    for (int a = 0; a < 3; ++a) {
      addLanesTo(totals[3 * wall + a], Doubles(view.facets[entry].impulse[a]));
    }
  }
};

/// As mpm::WallBins.
class BinnedWalls {
 public:
  explicit BinnedWalls(const device::PointPlan& plan) : walls_(plan.walls) {
    given_.load(plan.wallShapes->facets);
    nodes_.load(plan.wallShapes->nodes);
    firstNodes_.load(plan.wallShapes->firstNodes);
    walls_.facets = given_.raw();
    walls_.nodes = nodes_.raw();
    walls_.firstNodes = firstNodes_.raw();
  }

  void fill(const PointView& grid, const std::vector<mpm::WallPose>& poses,
            Algorithms& algorithms) {
    if (poses.empty()) {
      return;
    }
    poses_.load(poses);
    grid_ = grid;
    firstEntries_.resize(grid.blockCount + 1);
    launchThreads(grid.blockCount, BinThread<false>{view()});
    entries_.makeRoom(algorithms.sumCounts(firstEntries_));
    facets_.resize(entries_.size());
    launchThreads(grid.blockCount, BinThread<true>{view()});
    algorithms.sort(entries_);
    launchThreads(entryCount(), FacetThread{view(), true});
  }

  void move(const std::vector<mpm::WallPose>& poses) {
    poses_.load(poses);
    launchThreads(entryCount(), FacetThread{view(), false});
  }

  std::vector<double> impulses() {
    totals_.assign(3 * poses_.size(), 0.0);
    launchThreads(entryCount(), ImpulseThread{view(), totals_.raw()});
    return totals_.onHost();
  }

  void addTo(PointView& grid) {
    grid.firstFacets = facets_.empty() ? nullptr : firstEntries_.raw();
    grid.facets = facets_.raw();
  }

 private:
  int entryCount() const { return static_cast<int>(entries_.size()); }
  BinView view() {
    walls_.poses = poses_.raw();
    return {walls_, grid_, firstEntries_.raw(), entries_.raw(), facets_.raw()};
  }

  mpm::WallPlacing walls_;
  PointView grid_{};
  DeviceArray<mpm::GivenFacet> given_;
  DeviceArray<BoxNode> nodes_;
  DeviceArray<int> firstNodes_, firstEntries_;
  DeviceArray<mpm::WallPose> poses_;
  DeviceArray<std::int64_t> entries_;
  DeviceArray<mpm::WallFacet> facets_;
  DeviceArray<double> totals_;
};

}  // namespace pm::PM_THREAD_LANES
