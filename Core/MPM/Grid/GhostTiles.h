#pragma once

#include "Core/MPM/Grid/Grid.h"
#include "Core/MPM/Particles/ParticleStore.h"

namespace pm::mpm {

/// Other ranks' tiles near this one's. Each rank adds up the blocks that it needs from the same
/// tiles in the same order, so all find the very velocities that one rank would.
class GhostTiles {
 public:
  /// Adds them to the store, as tiles without particles.
  void find(ParticleStore& store, const Ranks& ranks, const Partition& partition);

  /// Its items are the store's tiles.
  const Halo& halo() const { return halo_; }

  /// Tells the owners which parts of their tiles the grid needs, and learns which layers those
  /// have.
  void subscribe(const Grid& grid, std::vector<Layers>& layers);

  /// Fetches those parts.
  void refresh(Grid& grid) const;

 private:
  using Parts = std::bitset<8>;

  Halo halo_;
  Layout layout_{3};
  std::map<const Halo::Border*, std::vector<Parts>> partsSent_;
  std::vector<Parts> partsNeeded_;  ///< By tile.
};

}  // namespace pm::mpm
