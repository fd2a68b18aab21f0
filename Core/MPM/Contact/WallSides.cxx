#include "Core/MPM/Contact/WallSides.h"

#include <cstdint>

#include "Core/MPM/Contact/Backs.h"
#include "Core/Platform/Threads.h"

namespace pm::mpm {
namespace {

// Also sets, for each slot, a bit for each axis along which it is below a wall.
Backs backsOf(const RunTask& task, const ParticleStore& store, const Vector3& corner, Layout layout,
              const KernelTable& kernels, std::vector<std::uint8_t>& below) {
  Eigen::MatrixX3f ways = Eigen::MatrixX3f::Zero(task.count + runAlignment, 3);
  const std::array columns = {&ways(0, 0), &ways(0, 1), &ways(0, 2)};
  kernels.findSides(task, columns.data());
  Backs backs;
  for (int axis = 0; axis < layout.dimension; ++axis) {
    for (int i = 0, slot = task.first; i < task.count; ++i, ++slot) {
      below[slot] |= backs.include(axis, corner[axis] + store.at(layout.anchorRow() + axis, slot),
                                   ways(i, axis));
    }
  }
  return backs;
}

}  // namespace

std::optional<std::vector<int>> fieldsBesideWalls(const ParticleStore& store, const Grid& grid,
                                                  const Halo& ghosts, const KernelTable& kernels,
                                                  int threads,
                                                  const std::function<RunTask(const Run&)>& tasks) {
  const Layout layout = store.layout();
  const std::vector<Run>& runs = store.runs();
  std::vector<std::uint8_t> below(store.slotCount());
  std::vector<Backs> ofRuns(runs.size());
  parallelFor(static_cast<int>(runs.size()), threads, [&](int index) {
    if (const RunTask task = tasks(runs[index]); task.walls.count > 0) {
      const Vector3 corner = blockOf(runs[index].tile.key).cast<double>() * layout.blockEdge();
      ofRuns[index] = backsOf(task, store, corner, layout, kernels, below);
    }
  });

  std::vector<Backs> ofTiles(store.tiles().size());
  for (std::size_t index = 0; index < runs.size(); ++index) {
    ofTiles[store.tileOfSlot(runs[index].first)].include(ofRuns[index]);
  }
  ghosts.refresh(ofTiles);

  // Tiles see each other through their blocks. The last of a piece's stands for all.
  std::vector<Backs> ofBlocks(grid.blockCount());
  const auto forBlocks = [&](int tile, const auto& visit) {
    for (int part = 0; part < layout.blocksInTile(); ++part) {
      visit(ofBlocks[grid.endOfPiece(grid.blockOfTile(tile, part)) - 1]);
    }
  };
  for (int tile = 0; tile < static_cast<int>(ofTiles.size()); ++tile) {
    forBlocks(tile, [&](Backs& backs) { backs.include(ofTiles[tile]); });
  }

  std::vector<int> fields(store.slotCount());
  bool changes = false;
  for (const Run& run : runs) {
    int axes = 0;
    forBlocks(store.tileOfSlot(run.first),
              [&](const Backs& backs) { axes |= backs.twoSidedAxes(); });
    for (int slot = run.first; slot < run.first + run.count; ++slot) {
      fields[slot] = fieldOf(pieceOf(run.tile.field), sideBelow(below[slot] & axes));
      changes = changes || fields[slot] != run.tile.field;
    }
  }
  return ghosts.ranks().any(changes) ? std::optional(std::move(fields)) : std::nullopt;
}

}  // namespace pm::mpm
