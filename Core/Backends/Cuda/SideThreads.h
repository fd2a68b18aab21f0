#pragma once

#include "Core/Backends/Cuda/PointView.h"
#include "Core/Backends/Cuda/Tallies.h"
#include "Core/MPM/Contact/Backs.h"
#include "Core/MPM/Contact/WallLanes.h"

// As mpm::fieldsBesideWalls. These stand in the order in which they run.
namespace pm::PM_THREAD_LANES {

template <int D>
struct BacksTeam {
  PointView view;
  std::uint8_t* below;  ///< By slot.

  PM_PORTABLE void operator()(int run, float* /*shared*/, mpm::Backs& backs) const {
    const int first = view.firstSlots[run];
    const mpm::WallSpan walls = view.wallsOf(run);
    forMembers([&](int member) {
      for (int slot = first + member; slot < view.firstSlots[run + 1]; slot += teamSize) {
        int axes = 0;
        if (walls.count > 0) {
          const NearWalls<D> near(walls,
                                  makeVec<Floats, D>([&](int a) { return view.inTile(slot, a); }));
          for (int a = 0; a < D; ++a) {
            const double place = view.cornerAlong(view.keys[first], a) +
                                 view.rows[view.layout.anchorRow() + a][slot];
            axes |= backs.include(a, place, near.wayAlong(a).raw);
          }
        }
        below[slot] = static_cast<std::uint8_t>(axes);
      }
    });
  }
};

/// For a block, from the tiles of all the blocks with its place and piece.
struct TwoSidedThread {
  PointView view;
  const mpm::Backs* ofRuns;
  int* axes;

  PM_PORTABLE void operator()(int block) const {
    const mpm::Site& own = view.blocks[block];
    const int piece = mpm::pieceOf(own.field);
    mpm::Backs backs;
    for (int other = firstFrom(view.blocks, block, {own.key, mpm::fieldOf(piece, 0)});
         other < view.blockCount && view.blocks[other].key == own.key &&
         mpm::pieceOf(view.blocks[other].field) == piece;
         ++other) {
      for (int part = 0; part < view.layout.blocksInTile(); ++part) {
        const RunRange runs = view.blockRuns[8 * other + part];
        for (int run = runs.first; run < runs.end; ++run) {
          backs.include(ofRuns[run]);
        }
      }
    }
    axes[block] = backs.twoSidedAxes();
  }
};

struct SideTally {
  bool hasChanged = false;
  bool hasTwoSides = false;

  PM_PORTABLE void include(const SideTally& other) {
    hasChanged = hasChanged || other.hasChanged;
    hasTwoSides = hasTwoSides || other.hasTwoSides;
  }
};

struct SideTeam {
  PointView view;
  const std::uint8_t* below;
  const int* blockAxes;

  PM_PORTABLE void operator()(int run, float* /*shared*/, SideTally& tally) const {
    int axes = 0;
    for (int part = 0; part < view.layout.blocksInTile(); ++part) {
      axes |= blockAxes[view.runBlocks[8 * run + part]];
    }
    forMembers([&](int member) {
      for (int slot = view.firstSlots[run] + member; slot < view.firstSlots[run + 1];
           slot += teamSize) {
        const device::FieldKind& own = view.fieldKindAt(slot);
        const int side = mpm::sideBelow(below[slot] & axes);
        const bool changes = side != own.field % 2;
        if (changes) {
          view.kinds[slot] = own.otherSide;
        }
        tally.include({changes, side == 1});
      }
    });
  }
};

template <int D>
class WallSides {
 public:
  /// Gives each particle the field of its side. If any has changed, a sort must follow.
  SideTally assign(const PointView& view, int runCount, int count) {
    below_.makeRoom(count);
    ofRuns_.makeRoom(runCount);
    axes_.makeRoom(view.blockCount);
    timed("Wall sides", [&] {
      startTeams(runCount, 0, BacksTeam<D>{view, below_.raw()}, ofRuns_.raw());
    });
    launchThreads(view.blockCount, TwoSidedThread{view, ofRuns_.raw(), axes_.raw()});
    sides_.launchTeams(runCount, 0, SideTeam{view, below_.raw(), axes_.raw()});
    return sides_.take();
  }

 private:
  DeviceArray<std::uint8_t> below_;
  DeviceArray<mpm::Backs> ofRuns_;
  DeviceArray<int> axes_;
  Tallies<SideTally> sides_;
};

}  // namespace pm::PM_THREAD_LANES
