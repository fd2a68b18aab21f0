#include "Core/MPM/Grid/GhostTiles.h"

namespace pm::mpm {
namespace {

// A tile shares blocks with those beside it, and contact looks one block farther.
constexpr double tilesInHalo = 2;

template <class Visit>
void forRows(Grid& grid, Layout layout, int tile, std::bitset<8> parts, const Visit& visit) {
  for (int layer = 0; layer < layerCount; ++layer) {
    float* floats = grid.tile(tile, layer);
    for (int part = 0; floats != nullptr && part < layout.blocksInTile(); ++part) {
      for (int row = 0; parts[part] && row < layout.rowsInBlock(); ++row) {
        visit(floats + layout.rowInTile(part, row), 4 * layout.blockEdge());
      }
    }
  }
}

}  // namespace

void GhostTiles::find(ParticleStore& store, const Ranks& ranks, const Partition& partition) {
  if (!ranks.areSeveral()) {
    return;
  }
  layout_ = store.layout();
  std::map<int, std::vector<Site>> sent;
  for (const Site& tile : store.tiles()) {
    const Eigen::Array3d place = blockOf(tile.key).cast<double>();
    for (const int rank : partition.ranksOverlapping({place - tilesInHalo, place + tilesInHalo})) {
      if (rank != ranks.rank()) {
        sent[rank].push_back(tile);
      }
    }
  }
  Mailbox mailbox;
  for (const auto& [rank, tiles] : sent) {
    mailbox[rank].putList(tiles);
  }
  std::map<int, std::vector<Site>> received;
  std::vector<Site> ghosts;
  for (auto& [rank, buffer] : ranks.exchange(std::move(mailbox))) {
    const std::vector<Site>& tiles = received[rank] = buffer.takeList<Site>();
    ghosts.insert(ghosts.end(), tiles.begin(), tiles.end());
  }
  store.addEmptyTiles(ghosts);

  const auto numbersOf = [&all = store.tiles()](const std::vector<Site>& tiles) {
    std::vector<int> numbers(tiles.size());
    std::transform(tiles.begin(), tiles.end(), numbers.begin(), [&](const Site& tile) {
      return static_cast<int>(std::lower_bound(all.begin(), all.end(), tile) - all.begin());
    });
    return numbers;
  };
  Halo::Borders borders;
  for (const auto& [rank, tiles] : sent) {
    borders[rank].sent = numbersOf(tiles);
  }
  for (const auto& [rank, tiles] : received) {
    borders[rank].received = numbersOf(tiles);
  }
  halo_ = {ranks, std::move(borders)};
}

void GhostTiles::subscribe(const Grid& grid, std::vector<Layers>& layers) {
  partsNeeded_.assign(layers.size(), {});
  partsSent_.clear();
  halo_.swap(
      [&](const Halo::Border& border, Buffer& buffer) {
        for (const int tile : border.received) {
          for (int part = 0; part < layout_.blocksInTile(); ++part) {
            partsNeeded_[tile][part] = grid.dutyAt(grid.blockOfTile(tile, part)) != Duty::None;
          }
          buffer.put(partsNeeded_[tile]);
        }
        for (const int tile : border.sent) {
          buffer.put(layers[tile]);
        }
      },
      [&](const Halo::Border& border, Buffer& buffer, int /*rank*/) {
        std::vector<Parts>& parts = partsSent_[&border];
        parts.resize(border.sent.size());
        buffer.take(parts.data(), parts.size());
        for (const int tile : border.received) {
          const auto owners = buffer.take<Layers>();
          layers[tile] = partsNeeded_[tile].any() ? owners : Layers();
        }
      });
}

void GhostTiles::refresh(Grid& grid) const {
  halo_.swap(
      [&](const Halo::Border& border, Buffer& buffer) {
        const std::vector<Parts>& parts = partsSent_.at(&border);
        buffer.bytes.reserve(parts.size() * layout_.tileFloats() * sizeof(float) / 2);
        for (std::size_t i = 0; i < parts.size(); ++i) {
          forRows(grid, layout_, border.sent[i], parts[i],
                  [&](const float* row, int count) { buffer.put(row, count); });
        }
      },
      [&](const Halo::Border& border, Buffer& buffer, int /*rank*/) {
        for (const int tile : border.received) {
          forRows(grid, layout_, tile, partsNeeded_[tile],
                  [&](float* row, int count) { buffer.take(row, count); });
        }
      });
}

}  // namespace pm::mpm
