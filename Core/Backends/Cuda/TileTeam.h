#pragma once

#include "Core/Backends/Cuda/Deposits.h"
#include "Core/Backends/Cuda/PointView.h"
#include "Core/MPM/Transfer/ParticleLanes.h"

namespace pm::PM_THREAD_LANES {

struct ExtremesTally : mpm::Extremes {
  PM_PORTABLE void include(const mpm::Extremes& other) {
    raiseTo(squaredSpeed, other.squaredSpeed);
    raiseTo(signalSpeed, other.signalSpeed);
    raiseTo(stray, other.stray);
  }
};

/// What all teams of one pass are told.
struct TransferPass {
  PointView view;
  const mpm::Constant* constants;
  const materials::Knot* knots;
  const device::PointField* fields;
  bool isAffine;
  float gatherStep;
  float scatterStep;
  bool hasShapeEverywhere;  ///< If not, only where fields meet.
};

/// What a team keeps in its shared memory: tiles to gather from, rows of deposits, and its loads.
/// The less that is, the more teams run at once.
struct TeamMemory {
  static constexpr int rowFloats = teamSize * sizeof(Deposit) / sizeof(float);
  static constexpr int layerBits = 4;

  /// These count floats, and are −1 for a layer that it lacks.
  int from[mpm::Pressure + 1];
  int to[mpm::layerCount];
  int rows = 0;
  int loads = 0;
  int rowCount = 0;
  std::uint64_t rowLayers = 0;  ///< In layerBits each.

  TeamMemory(mpm::Layout layout, LayerSet gathered, LayerSet scattered) {
    for (int layer = 0; mpm::holdsMeans(layer); ++layer) {
      from[layer] = has(gathered, layer) ? std::exchange(rows, rows + 4 * nodesInTile(layout)) : -1;
    }
    for (int layer = 0; layer < mpm::layerCount; ++layer) {
      to[layer] = has(scattered, layer) ? rows + rowCount * rowFloats : -1;
      // A particle can lean on a wall along each axis.
      for (int i = layer == mpm::Bearing ? layout.dimension : 1; i > 0 && to[layer] >= 0; --i) {
        rowLayers |= static_cast<std::uint64_t>(layer) << layerBits * rowCount++;
      }
    }
    loads = rows + rowCount * rowFloats;
  }

  PM_PORTABLE int layerOfRow(int row) const {
    return static_cast<int>((rowLayers >> layerBits * row) % (1 << layerBits));
  }
};

enum class Runs { All, Inner, AtWalls };

/// A team takes one run. It copies the tile to shared memory. Then, for 32 particles at a time,
/// each gathers from that and makes its deposits, which the team adds to the run's own tile.
template <int D, class Law>
struct TileTeam {
  static constexpr int residents = 16;
  static constexpr int tileNodes = nodesInTile(mpm::Layout{D});

  TransferPass pass;
  TeamMemory memory;
  int law;
  Runs runs;

  PM_PORTABLE void copyTile(int run, int layer, int member, Quad* tile) const {
    constexpr mpm::Layout layout{D};
    for (int part = 0; part < layout.blocksInTile(); ++part) {
      const Quad* block =
          pass.view.means[layer] + std::ptrdiff_t{pass.view.runBlocks[8 * run + part]} * blockNodes;
      for (int done = 0; done < blockNodes; done += teamSize) {
        tile[nodeInTile(layout, part, done + member)] = block[done + member];
      }
    }
  }

  PM_PORTABLE void placeLoads(const device::PointKind& kind, mpm::BlockKey tile, int member,
                              mpm::FieldLoad* loads) const {
    for (int i = member; i < kind.loadCount; i += teamSize) {
      const device::PointField& field = pass.fields[kind.firstLoad + i];
      loads[i] = field.load;
      for (int a = 0; a < D; ++a) {
        loads[i].centre[a] = static_cast<float>(field.centre[a] - pass.view.cornerAlong(tile, a));
      }
    }
  }

  PM_PORTABLE mpm::RunTask taskFor(int run, const device::PointKind& kind, float* shared) const {
    const PointView& view = pass.view;
    mpm::RunTask task{};
    task.rows = view.rows;
    task.first = view.firstSlots[run];
    task.count = view.firstSlots[run + 1] - task.first;
    task.spline = view.spline;
    task.flipShare = kind.flipShare;
    task.isAffine = pass.isAffine;
    task.fillPerMass = kind.fillPerMass;
    task.takesPressure = kind.takesPressure;
    task.sharesMeanStress = kind.sharesMeanStress;
    task.leansOnWalls = kind.leansOnWalls;
    task.constants = pass.constants + kind.firstConstant;
    task.bulkiness = kind.bulkiness;
    task.hardening = {pass.knots + kind.firstKnot, kind.knotCount};
    for (int layer = 0; mpm::holdsMeans(layer); ++layer) {
      task.from[layer] = memory.from[layer] >= 0 ? shared + memory.from[layer] : nullptr;
    }
    task.gatherStep = pass.gatherStep;
    task.scatterStep = pass.scatterStep;
    task.loads = reinterpret_cast<const mpm::FieldLoad*>(shared + memory.loads);
    task.loadCount = kind.loadCount;
    task.walls = view.wallsOf(run);
    return task;
  }

  /// A tile is cleared when it is first given something.
  PM_PORTABLE void addRows(int run, const Deposit* rows, LayerSet& given) const {
#ifdef __CUDA_ARCH__
#pragma unroll 1
#endif
    for (int number = 0; number < memory.rowCount; ++number) {
      const Deposit* row = rows + std::ptrdiff_t{number} * teamSize;
      const Members giving =
          membersWhere([&](int member) { return row[member].first != Deposit::none; });
      if (giving == 0) {
        continue;
      }
      const int layer = memory.layerOfRow(number);
      Quad* tile = pass.view.tiles[layer] + std::ptrdiff_t{run} * tileNodes;
      if (!has(given, layer)) {
        given |= setOf(layer);
        forMembers([&](int member) {
          for (int done = 0; done < tileNodes; done += teamSize) {
            tile[done + member] = {};
          }
        });
      }
      if (pass.view.spline.width == 3) {
        addDeposits<D, 3>(row, giving, tile);
      } else {
        addDeposits<D, 4>(row, giving, tile);
      }
    }
  }

  PM_PORTABLE void operator()(int run, float* shared, ExtremesTally& tally) const {
    const PointView& view = pass.view;
    const device::PointKind& kind = view.kindAt(view.firstSlots[run]);
    mpm::RunTask task = taskFor(run, kind, shared);
    if (kind.law != law || runs == (task.walls.count > 0 ? Runs::Inner : Runs::AtWalls)) {
      return;
    }
    forMembers([&](int member) {
      for (int layer = 0; mpm::holdsMeans(layer); ++layer) {
        if (memory.from[layer] >= 0) {
          copyTile(run, layer, member, reinterpret_cast<Quad*>(shared + memory.from[layer]));
        }
      }
      placeLoads(kind, view.keys[task.first], member,
                 reinterpret_cast<mpm::FieldLoad*>(shared + memory.loads));
    });

    auto* const rows = reinterpret_cast<Deposit*>(shared + memory.rows);
    bool givesShape = pass.hasShapeEverywhere;
    for (int part = 0; part < view.layout.blocksInTile() && memory.to[mpm::Shape] >= 0; ++part) {
      givesShape = givesShape || view.isShared(view.runBlocks[8 * run + part]);
    }
    Peaks peaks;
    LayerSet given = 0;
    for (int done = 0; done < task.count; done += teamSize) {
      forMembers([&](int member) {
        for (int row = 0; row < memory.rowCount; ++row) {
          rows[row * teamSize + member].first = Deposit::none;
        }
        for (int layer = 0; layer < mpm::layerCount; ++layer) {
          task.to[layer] =
              memory.to[layer] >= 0 && (layer != mpm::Shape || givesShape)
                  ? shared + memory.to[layer] + member * sizeof(Deposit) / sizeof(float)
                  : nullptr;
        }
        if (done + member < task.count) {
          LawGroup<D, Law>(task, done + member).advance(peaks);
        }
      });
      addRows(run, rows, given);
    }
    view.givenLayers[run] = given;
    tally.include(peaks.extremes());
  }
};

}  // namespace pm::PM_THREAD_LANES
