#include "Core/MPM/Grid/Grid.h"

#include <algorithm>
#include <cstring>

#include <climits>
#include <numeric>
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

Site moved(const Site& site, const Eigen::Vector3i& step) {
  return {site.key + keyStep(step), site.field, site.label};
}

// A vector that grows by itself doubles.
void resizeTightly(AlignedVector<float>& floats, std::size_t size) {
  if (size > floats.capacity()) {
    floats = AlignedVector<float>();
    floats.reserve(size + size / 16);
  }
  floats.resize(size);
}

}  // namespace

void Grid::cover(const std::vector<Site>& tiles) {
  std::vector<Site> blocks = tiles;
  for (int axis = 0; axis < layout_.dimension; ++axis) {
    const auto count = static_cast<std::ptrdiff_t>(blocks.size());
    for (std::ptrdiff_t i = 0; i < count; ++i) {
      blocks.push_back(moved(blocks[i], Eigen::Vector3i::Unit(axis)));
    }
    std::inplace_merge(blocks.begin(), blocks.begin() + count, blocks.end());
    blocks.erase(std::unique(blocks.begin(), blocks.end()), blocks.end());
  }
  layOut(tiles, std::move(blocks));
}

void Grid::layOut(const std::vector<Site>& tiles, std::vector<Site> blocks) {
  blocks_ = std::move(blocks);
  places_.clear();
  blockPlaces_.clear();
  for (int block = 0; block < blockCount(); ++block) {
    if (block == 0 || blocks_[block].key != blocks_[block - 1].key) {
      places_.push_back({block, block});
    }
    ++places_.back().end;
    blockPlaces_.push_back(static_cast<int>(places_.size()) - 1);
  }

  tileBlocks_.resize(tiles.size());
  blockTiles_.assign(blocks_.size(), {-1, -1, -1, -1, -1, -1, -1, -1});
  for (int part = 0; part < layout_.blocksInTile(); ++part) {
    int block = 0;
    for (int tile = 0; tile < static_cast<int>(tiles.size()); ++tile) {
      while (blocks_[block] != moved(tiles[tile], partOffset(part))) {
        ++block;
      }
      tileBlocks_[tile][part] = block;
      blockTiles_[block][part] = tile;
    }
  }
}

void Grid::shareDuties(const std::function<bool(int tile)>& isOwn) {
  for (Place& place : places_) {
    int firstTile = INT_MAX;
    bool isUsed = false;
    for (int block = place.first; block < place.end; ++block) {
      for (const int tile : blockTiles_[block]) {
        firstTile = tile < 0 ? firstTile : std::min(firstTile, tile);
        isUsed = isUsed || (tile >= 0 && isOwn(tile));
      }
    }
    place.duty = isOwn(firstTile) ? Duty::Counted : isUsed ? Duty::Used : Duty::None;
  }
  for (const Place& place : places_) {
    for (int i = 0; i < 27 && place.isShared() && place.duty >= Duty::Used; ++i) {
      const int other =
          numberOfPlace(blocks_[place.first].key + keyStep({i % 3 - 1, i / 3 % 3 - 1, i / 9 - 1}));
      if (other >= 0 && places_[other].isShared()) {
        places_[other].duty = std::max(places_[other].duty, Duty::Surveyed);
      }
    }
  }
}

int Grid::numberOfBlock(const Site& site) const {
  const auto found = std::lower_bound(blocks_.begin(), blocks_.end(), site);
  return found != blocks_.end() && *found == site ? static_cast<int>(found - blocks_.begin()) : -1;
}

int Grid::endOfPiece(int block) const {
  int end = block + 1;
  while (end < places_[blockPlaces_[block]].end &&
         pieceOf(blocks_[end].field) == pieceOf(blocks_[block].field)) {
    ++end;
  }
  return end;
}

void Grid::provide(std::vector<Layers> wanted, double memory,
                   const std::function<void(std::vector<Layers>&)>& amend) {
  std::vector<Layers> held(blocks_.size());
  for (std::size_t tile = 0; tile < wanted.size(); ++tile) {
    for (int part = 0; part < layout_.blocksInTile(); ++part) {
      held[tileBlocks_[tile][part]] |= wanted[tile];
    }
  }
  for (const Place& place : places_) {
    for (int block = place.first; place.isShared() && block < place.end; ++block) {
      held[block][Shape] = true;
    }
  }
  // The fields of a piece are joined, and any may stand for the others.
  for (int first = 0, end = 0; first < blockCount(); first = end) {
    end = endOfPiece(first);
    std::fill(held.begin() + first, held.begin() + end,
              std::accumulate(held.begin() + first, held.begin() + end, Layers(), std::bit_or<>()));
  }
  for (std::size_t tile = 0; tile < wanted.size(); ++tile) {
    for (int part = 0; part < layout_.blocksInTile(); ++part) {
      wanted[tile][Shape] = wanted[tile][Shape] || held[tileBlocks_[tile][part]][Shape];
    }
  }
  amend(wanted);
  double bytes = 0;
  for (int layer = 0; layer < layerCount; ++layer) {
    const auto number = [&](const std::vector<Layers>& items, std::vector<int>& numbers) {
      int count = 0;
      numbers.clear();
      for (const Layers& layers : items) {
        numbers.push_back(layers[layer] ? ++count : 0);
      }
      return count + 1;
    };
    Storage& storage = layers_[layer];
    const std::size_t tileFloats = tileStart(number(wanted, storage.tileNumbers));
    const std::size_t blockFloats = blockStart(number(held, storage.blockNumbers));
    bytes += static_cast<double>((tileFloats + blockFloats) * sizeof(float));
    if (bytes > memory) {
      throw Error("The particles are spread so thinly that the grid would need over ",
                  bytes / (1 << 30),
                  " GiB of memory. Raise CellSize, or keep them together with a Particle Wall.");
    }
    resizeTightly(storage.tiles, tileFloats);
    resizeTightly(storage.blocks, blockFloats);
  }
}

void Grid::provideBlocks(Layers layers) {
  for (int layer = 0; layer < layerCount; ++layer) {
    Storage& storage = layers_[layer];
    storage.tileNumbers.assign(tileBlocks_.size(), 0);
    storage.tiles = AlignedVector<float>();
    storage.blockNumbers.assign(blocks_.size(), 0);
    if (layers[layer]) {
      std::iota(storage.blockNumbers.begin(), storage.blockNumbers.end(), 1);
      resizeTightly(storage.blocks, blockStart(blockCount() + 1));
    }
  }
}

float* Grid::tile(int tile, int layer) {
  const int number = layers_[layer].tileNumbers[tile];
  return number == 0 ? nullptr : layers_[layer].tiles.data() + tileStart(number);
}

float* Grid::block(int block, int layer) {
  const int number = layers_[layer].blockNumbers[block];
  return number == 0 ? nullptr : layers_[layer].blocks.data() + blockStart(number);
}

void Grid::copyToTile(int tile, int layer, float* floats, const float* others) const {
  const Storage& storage = layers_[layer];
  const float* first = others != nullptr ? others : storage.blocks.data() + blockStart(1);
  std::array<const float*, 8> parts{};
  for (int part = 0; part < layout_.blocksInTile(); ++part) {
    parts[part] = first + blockStart(storage.blockNumbers[tileBlocks_[tile][part]] - 1);
  }
  (layout_.dimension == 2 ? copyTile<2> : copyTile<3>)(parts, floats);
  std::fill(floats + blockStart(layout_.blocksInTile()), floats + layout_.tileFloats(), 0.0F);
}

SumTask Grid::sumTask(int block, int layer) {
  const Storage& storage = layers_[layer];
  SumTask task{};
  for (int part = 0; part < layout_.blocksInTile(); ++part) {
    const int tile = blockTiles_[block][part];
    task.tiles[part] = storage.tiles.data() + tileStart(tile < 0 ? 0 : storage.tileNumbers[tile]);
  }
  task.block = this->block(block, layer);
  task.takesMeans = holdsMeans(layer);
  task.weights = layer == Opening ? this->block(block, Motion) : nullptr;
  return task;
}

int Grid::numberOfPlace(BlockKey key) const {
  const auto found = std::partition_point(places_.begin(), places_.end(), [&](const Place& place) {
    return blocks_[place.first].key < key;
  });
  return found != places_.end() && blocks_[found->first].key == key
             ? static_cast<int>(found - places_.begin())
             : -1;
}

std::pair<Grid::Place, int> Grid::find(const Eigen::Vector3i& node) const {
  const int edge = layout_.blockEdge();
  const Eigen::Vector3i within = node.unaryExpr([&](int i) { return i & (edge - 1); });
  const int place = numberOfPlace(keyOf((node - within) / edge));
  return {place >= 0 ? places_[place] : Place{0, 0},
          within.x() + edge * (within.y() + edge * within.z())};
}

}  // namespace pm::mpm
