#pragma once

#include "Core/Parallel/BodyOwnership.h"
#include "Core/Parallel/Partition.h"

namespace pm {

/// A particle's place in the rows of its body, which is numbered by z, then y, then x.
using RowKey = Eigen::Vector3i;

/// The part of space in which one rank seeds a body; by default, all of it.
struct Subdomain {
  Ranks ranks;
  Partition partition;
  /// What the rank seeds: its box, and a margin in which it learns what its own particles touch.
  Box window = partition.boxOf(ranks.rank());
  bool hasMargin = false;

  bool owns(const Vector3& place) const { return partition.ownerOf(place) == ranks.rank(); }
  bool takes(const Vector3& place) const {
    return hasMargin ? window.contains(place) : owns(place);
  }
  void widen(double margin) {
    window = {window.min().array() - margin, window.max().array() + margin};
    hasMargin = true;
  }

  /// Numbers the particles in the window as one rank would that seeded them all.
  BodyOwnership assignOwners(const Points& places, const std::function<RowKey(int)>& keyOf) const;
};

}  // namespace pm
