#pragma once

#include <functional>

#include "Core/MPM/Contact/WallBins.h"
#include "Core/Platform/AlignedVector.h"

namespace pm::mpm {

/// What one rank does at a place of the grid; each includes those before.
enum class Duty {
  None,
  Surveyed,  ///< Contact beside it needs its sums.
  Used,      ///< The rank's own particles take their velocity from it.
  Counted    ///< What walls and supports take there goes into this rank's totals, and no other's.
};

/// The sparse grid: a tile wherever a field has particles, and the blocks that those tiles cover.
/// Each tile is written by one thread and each block adds its tiles in a fixed order, so there is
/// no atomic, and the sums do not depend on the threads.
class Grid {
 public:
  explicit Grid(Layout layout) : layout_(layout) {}

  /// Lays out the blocks for these tiles, which are in rising order.
  void cover(const std::vector<Site>& tiles);

  /// The same with blocks of the caller's choice, in rising order and with those of the tiles.
  void layOut(const std::vector<Site>& tiles, std::vector<Site> blocks);

  /// For a grid that also has tiles of other ranks.
  void shareDuties(const std::function<bool(int tile)>& isOwn);

  /// Makes room for the layers that each tile wants, and for Shape where fields meet. Throws if
  /// that would take more than `memory` bytes. `amend` has the last word on the tiles' layers.
  void provide(std::vector<Layers> wanted, double memory,
               const std::function<void(std::vector<Layers>&)>& amend);

  /// In place of that: no tile has a layer, and all blocks have these, one block after another.
  void provideBlocks(Layers layers);

  const std::vector<Site>& blocks() const { return blocks_; }
  int blockCount() const { return static_cast<int>(blocks_.size()); }
  int blockOfTile(int tile, int part = 0) const { return tileBlocks_[tile][part]; }

  /// The blocks of all fields that lie in one place.
  struct Place {
    int first;
    int end;
    Duty duty = Duty::Counted;

    bool isShared() const { return end - first > 1; }
  };
  const std::vector<Place>& places() const { return places_; }

  /// −1 if no tile covers it.
  int numberOfPlace(BlockKey key) const;
  int numberOfBlock(const Site& site) const;
  /// One past the last block that has the same place and piece.
  int endOfPiece(int block) const;
  int placeOf(int block) const { return blockPlaces_[block]; }
  Duty dutyAt(int block) const { return places_[placeOf(block)].duty; }

  /// Null for a layer that is missing there.
  float* tile(int tile, int layer);
  float* block(int block, int layer);

  /// Fills `floats` with the tile's part of a layer's blocks, or of `others` laid out like them.
  void copyToTile(int tile, int layer, float* floats, const float* others = nullptr) const;

  SumTask sumTask(int block, int layer);

  /// The place of a node, which is empty if no tile covers it, and its number in those blocks.
  std::pair<Place, int> find(const Eigen::Vector3i& node) const;

 private:
  /// Number 0 marks what is missing; that tile stays zero, and stands in for it.
  struct Storage {
    std::vector<int> tileNumbers;
    std::vector<int> blockNumbers;
    AlignedVector<float> tiles;
    AlignedVector<float> blocks;
  };

  std::ptrdiff_t blockStart(int number) const {
    return std::ptrdiff_t{number} * layout_.blockFloats();
  }
  std::ptrdiff_t tileStart(int number) const {
    return std::ptrdiff_t{number} * layout_.tileFloats();
  }

  Layout layout_;
  std::vector<Site> blocks_;
  std::vector<Place> places_;
  std::vector<int> blockPlaces_;
  std::vector<std::array<int, 8>> tileBlocks_;
  std::vector<std::array<int, 8>> blockTiles_;  ///< −1 where there is no tile.
  std::array<Storage, layerCount> layers_;
};

}  // namespace pm::mpm
