#pragma once

#include "Core/MPM/WallBins.h"
#include "Core/Numerics/AlignedVector.h"

namespace pm::mpm {

/// The sparse grid: a tile wherever there are particles, and the blocks that those tiles cover.
/// Each tile is written by one thread and each block adds its tiles in a fixed order, so there is
/// no atomic, and the sums do not depend on the threads.
class Grid {
 public:
  explicit Grid(Layout layout) : layout_(layout) {}

  /// Lays out the grid for these tiles, in rising order, and bins the walls on it.
  /// Throws if it would need more than `memory` bytes.
  void cover(const std::vector<BlockKey>& tiles, WallBins& walls, double time, double memory,
             int threads);

  int blockCount() const { return static_cast<int>(blocks_.size()); }
  int firstBlockOf(int tile) const { return tileBlocks_[tile][0]; }

  float* momenta(int tile) { return tileAt(momenta_, tile + 1); }
  float* moments(int tile) { return tileAt(moments_, momentTiles_[tile]); }

  /// Zeroes the tile's momenta, and its moments if it is near a wall.
  void clear(int tile);

  void copyVelocities(int tile, float* velocities) const;

  /// All but the gravity and the walls.
  BlockTask taskFor(int block);

  /// A node's velocity and mass, or null if no tile covers it.
  float* node(const Eigen::Vector3i& index);

 private:
  float* tileAt(AlignedVector<float>& storage, int place) const {
    return storage.data() + static_cast<std::size_t>(place) * layout_.tileFloats();
  }
  std::size_t blockStart(int block) const {
    return static_cast<std::size_t>(block) * layout_.blockFloats();
  }

  Layout layout_;
  std::vector<BlockKey> blocks_;
  std::vector<std::array<int, 8>> tileBlocks_;
  std::vector<std::array<int, 8>> blockTiles_;  ///< −1 where there is no tile.
  std::vector<int> momentTiles_;

  // The first tile of each stays zero, and stands in for a missing one.
  AlignedVector<float> momenta_;
  AlignedVector<float> moments_;
  AlignedVector<float> velocities_;
};

}  // namespace pm::mpm
