#include "Core/MPM/Contact/WallSides.h"

#include <cstdint>

#include "Core/Platform/Threads.h"

namespace pm::mpm {
namespace {

// Along each axis: the highest wall that has particles above it, and the lowest with some below.
struct Backs {
  Eigen::Array3d highest = Eigen::Array3d::Constant(-1e300);
  Eigen::Array3d lowest = Eigen::Array3d::Constant(1e300);

  void add(const Backs& other) {
    highest = highest.max(other.highest);
    lowest = lowest.min(other.lowest);
  }

  // A bit for each axis along which particles lie back to back, and not face to face.
  int twoSidedAxes() const {
    return (highest > lowest - 1).cast<int>().matrix().dot(Eigen::Vector3i(1, 2, 4));
  }
};

// Also sets, for each slot, a bit for each axis along which it is below a wall.
Backs backsOf(const RunTask& task, const ParticleStore& store, const Vector3& corner, Layout layout,
              const KernelTable& kernels, std::vector<std::uint8_t>& below) {
  Eigen::MatrixX3f ways = Eigen::MatrixX3f::Zero(task.count + runAlignment, 3);
  const std::array columns = {&ways(0, 0), &ways(0, 1), &ways(0, 2)};
  kernels.findSides(task, columns.data());
  Backs backs;
  for (int axis = 0; axis < layout.dimension; ++axis) {
    for (int i = 0, slot = task.first; i < task.count; ++i, ++slot) {
      const double wall = corner[axis] + store.at(layout.anchorRow() + axis, slot) - ways(i, axis);
      if (ways(i, axis) > 0) {
        backs.highest[axis] = std::max(backs.highest[axis], wall);
      } else if (ways(i, axis) < 0) {
        backs.lowest[axis] = std::min(backs.lowest[axis], wall);
        below[slot] |= 1 << axis;
      }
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
    ofTiles[store.tileOfSlot(runs[index].first)].add(ofRuns[index]);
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
    forBlocks(tile, [&](Backs& backs) { backs.add(ofTiles[tile]); });
  }

  std::vector<int> fields(store.slotCount());
  bool changes = false;
  for (const Run& run : runs) {
    int axes = 0;
    forBlocks(store.tileOfSlot(run.first),
              [&](const Backs& backs) { axes |= backs.twoSidedAxes(); });
    for (int slot = run.first; slot < run.first + run.count; ++slot) {
      const int bits = below[slot] & axes;
      fields[slot] = fieldOf(pieceOf(run.tile.field), (bits ^ (bits >> 1) ^ (bits >> 2)) & 1);
      changes = changes || fields[slot] != run.tile.field;
    }
  }
  return ghosts.ranks().any(changes) ? std::optional(std::move(fields)) : std::nullopt;
}

}  // namespace pm::mpm
