#include "Core/MPM/Grid.h"

#include <algorithm>
#include <cstring>

#include "Core/Model/Error.h"

namespace pm::mpm {
namespace {

template <int D>
void copyTile(const std::array<const float*, 8>& blocks, float* tile) {
  constexpr Layout layout{D};
  constexpr std::ptrdiff_t rowLength = 4L * layout.blockEdge();
  for (int part = 0; part < layout.blocksInTile(); ++part) {
    for (int row = 0; row < layout.rowsInBlock(); ++row) {
      std::memcpy(tile + layout.rowInTile(part, row), blocks[part] + row * rowLength,
                  rowLength * sizeof(float));
    }
  }
}

}  // namespace

void Grid::cover(const std::vector<BlockKey>& tiles, WallBins& walls, double time, double memory,
                 int threads) {
  blocks_ = tiles;
  for (int axis = 0; axis < layout_.dimension; ++axis) {
    const auto count = static_cast<std::ptrdiff_t>(blocks_.size());
    for (std::ptrdiff_t i = 0; i < count; ++i) {
      blocks_.push_back(blocks_[i] + keyStep(Eigen::Vector3i::Unit(axis)));
    }
    std::inplace_merge(blocks_.begin(), blocks_.begin() + count, blocks_.end());
    blocks_.erase(std::unique(blocks_.begin(), blocks_.end()), blocks_.end());
  }
  const std::size_t momentumFloats = (tiles.size() + 1) * layout_.tileFloats();
  const auto bytes =
      static_cast<double>((momentumFloats + blockStart(blockCount())) * sizeof(float));
  if (bytes > memory) {
    throw Error("The particles are spread so thinly that the grid would need ", bytes / (1 << 30),
                " GiB of memory. Raise CellSize, or keep them together with a Particle Wall.");
  }

  tileBlocks_.resize(tiles.size());
  blockTiles_.assign(blocks_.size(), {-1, -1, -1, -1, -1, -1, -1, -1});
  for (int part = 0; part < layout_.blocksInTile(); ++part) {
    int block = 0;
    for (int tile = 0; tile < static_cast<int>(tiles.size()); ++tile) {
      while (blocks_[block] != tiles[tile] + keyStep(partOffset(part))) {
        ++block;
      }
      tileBlocks_[tile][part] = block;
      blockTiles_[block][part] = tile;
    }
  }

  walls.fill(blocks_, time, threads);
  momentTiles_.clear();
  std::size_t nearWalls = 0;
  for (const auto& parts : tileBlocks_) {
    momentTiles_.push_back(walls.near(parts[0]).count > 0 ? static_cast<int>(++nearWalls) : 0);
  }
  momenta_.resize(momentumFloats);
  moments_.resize((nearWalls + 1) * layout_.tileFloats());
  velocities_.resize(blockStart(blockCount()));
}

void Grid::clear(int tile) {
  std::fill_n(momenta(tile), layout_.tileFloats(), 0.0F);
  if (momentTiles_[tile] != 0) {
    std::fill_n(moments(tile), layout_.tileFloats(), 0.0F);
  }
}

void Grid::copyVelocities(int tile, float* velocities) const {
  std::array<const float*, 8> blocks{};
  for (int part = 0; part < layout_.blocksInTile(); ++part) {
    blocks[part] = velocities_.data() + blockStart(tileBlocks_[tile][part]);
  }
  (layout_.dimension == 2 ? copyTile<2> : copyTile<3>)(blocks, velocities);
  std::fill(velocities + blockStart(layout_.blocksInTile()), velocities + layout_.tileFloats(),
            0.0F);
}

BlockTask Grid::taskFor(int block) {
  BlockTask task{};
  for (int part = 0; part < layout_.blocksInTile(); ++part) {
    const int tile = blockTiles_[block][part];
    task.momenta[part] = momenta(tile);
    task.moments[part] = tile < 0 ? moments_.data() : moments(tile);
  }
  task.velocities = velocities_.data() + blockStart(block);
  return task;
}

float* Grid::node(const Eigen::Vector3i& index) {
  const int edge = layout_.blockEdge();
  const Eigen::Vector3i within = index.unaryExpr([&](int i) { return i & (edge - 1); });
  const BlockKey key = keyOf((index - within) / edge);
  const auto found = std::lower_bound(blocks_.begin(), blocks_.end(), key);
  if (found == blocks_.end() || *found != key) {
    return nullptr;
  }
  const int offset = 4 * (within.x() + edge * (within.y() + edge * within.z()));
  return velocities_.data() + blockStart(static_cast<int>(found - blocks_.begin())) + offset;
}

}  // namespace pm::mpm
