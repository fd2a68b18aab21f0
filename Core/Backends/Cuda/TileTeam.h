#pragma once

#include "Core/Backends/Cuda/DeviceArray.h"
#include "Core/Backends/Cuda/PointView.h"
#include "Core/MPM/Transfer/ParticleLanes.h"

namespace pm::PM_THREAD_LANES {

/// What all teams of one pass are told.
struct TransferPass {
  PointView view;
  const device::PointKind* kinds;
  const mpm::Constant* constants;
  const device::PointField* fields;
  float flipShare;
  float gatherStep;
  float scatterStep;
  /// Where the tiles lie in a team's shared memory, or −1; and its loads.
  int from[mpm::Pressure + 1];
  int to[mpm::layerCount];
  int loads;
  double* extremes;  ///< As mpm::Extremes.
};

/// A team of threads takes one run. It copies the tile to shared memory, lets each particle gather
/// from it and scatter to a second one there, and adds that to the grid.
template <int D, class Law>
struct TileTeam {
  TransferPass pass;
  int law;

  PM_PORTABLE const device::PointKind& kindOf(int run) const {
    return pass.kinds[pass.view.kinds[pass.view.firstSlots[run]]];
  }
  PM_PORTABLE bool takesPart(int run) const { return kindOf(run).law == law; }

  /// Calls visit(place in the tile, place in the layer) for the thread's share of the floats.
  template <class Visit>
  PM_PORTABLE void forFloats(int run, int thread, const Visit& visit) const {
    constexpr mpm::Layout layout{D};
    constexpr int rowLength = 4 * layout.blockEdge();
    for (int i = thread; i < layout.blocksInTile() * layout.blockFloats(); i += teamSize) {
      const int part = i / layout.blockFloats();
      const int inBlock = i % layout.blockFloats();
      visit(layout.rowInTile(part, inBlock / rowLength) + inBlock % rowLength,
            std::ptrdiff_t{pass.view.runBlocks[8 * run + part]} * layout.blockFloats() + inBlock);
    }
  }

  PM_PORTABLE void prepare(int run, int thread, float* shared) const {
    forFloats(run, thread, [&](int inTile, std::ptrdiff_t inLayer) {
      for (int layer = 0; layer < mpm::layerCount; ++layer) {
        if (mpm::holdsMeans(layer) && pass.from[layer] >= 0) {
          shared[pass.from[layer] + inTile] = pass.view.means[layer][inLayer];
        }
        if (pass.to[layer] >= 0) {
          shared[pass.to[layer] + inTile] = 0;
        }
      }
    });
    const device::PointKind& kind = kindOf(run);
    for (int i = thread; i < kind.loadCount; i += teamSize) {
      const device::PointField& field = pass.fields[kind.firstLoad + i];
      mpm::FieldLoad& load = reinterpret_cast<mpm::FieldLoad*>(shared + pass.loads)[i] = field.load;
      for (int a = 0; a < D; ++a) {
        load.centre[a] = static_cast<float>(
            field.centre[a] - pass.view.cornerAlong(pass.view.tiles[pass.view.firstSlots[run]], a));
      }
    }
  }

  PM_PORTABLE void work(int run, int thread, float* shared) const {
    const PointView& view = pass.view;
    const device::PointKind& kind = kindOf(run);
    mpm::RunTask task{};
    task.rows = view.rows;
    task.first = view.firstSlots[run];
    task.count = view.firstSlots[run + 1] - task.first;
    task.spline = view.spline;
    task.flipShare = pass.flipShare;
    task.takesPressure = kind.takesPressure;
    task.leansOnWalls = kind.leansOnWalls;
    task.constants = pass.constants + kind.firstConstant;
    task.bulkiness = kind.bulkiness;
    for (int layer = 0; layer < mpm::layerCount; ++layer) {
      task.from[layer] =
          mpm::holdsMeans(layer) && pass.from[layer] >= 0 ? shared + pass.from[layer] : nullptr;
      task.to[layer] = pass.to[layer] >= 0 ? shared + pass.to[layer] : nullptr;
    }
    task.gatherStep = pass.gatherStep;
    task.scatterStep = pass.scatterStep;
    task.loads = reinterpret_cast<const mpm::FieldLoad*>(shared + pass.loads);
    task.loadCount = kind.loadCount;
    task.walls = view.wallsAt(view.runBlocks[8L * run]);

    Peaks peaks;
    for (int done = thread; done < task.count; done += teamSize) {
      LawGroup<D, Law>(task, done).advance(peaks);
    }
    const mpm::Extremes found = peaks.extremes();
    raiseAtomically(pass.extremes, found.squaredSpeed);
    raiseAtomically(pass.extremes + 1, found.signalSpeed);
    raiseAtomically(pass.extremes + 2, found.stray);
  }

  PM_PORTABLE void finish(int run, int thread, float* shared) const {
    forFloats(run, thread, [&](int inTile, std::ptrdiff_t inLayer) {
      for (int layer = 0; layer < mpm::layerCount; ++layer) {
        if (pass.to[layer] >= 0 && shared[pass.to[layer] + inTile] != 0) {
          addAtomically(pass.view.sums[layer] + inLayer, shared[pass.to[layer] + inTile]);
        }
      }
    });
  }
};

}  // namespace pm::PM_THREAD_LANES
