#pragma once

#include "Core/DEM/Lattice/Kernels.h"
#include "Core/DEM/Lattice/Network.h"
#include "Core/Platform/AlignedVector.h"

namespace pm::dem {

/// A network's bonds, laid out for the kernels. Coefficient offset 0 holds zeros.
struct BondTable {
  BondTable() = default;
  /// Unless bonds `canChange`, groups that agree share their slots, which then stay in cache.
  BondTable(const Network& network, bool canChange, int threads);

  BondView view() const {
    return {ranges.data(), slots.data(), coefficients.data(), neighbourLists.data()};
  }

  /// Takes over a change to one bond of the network.
  void update(const Network& network, const Bond& bond);

  /// Gives each slot its own copy of the coefficients that update() may change, unless they are 0.
  void unshare();

  std::vector<SlotRange> ranges;
  std::vector<BondSlot> slots;
  AlignedVector<double> coefficients;
  std::vector<std::int64_t> neighbourLists;
  std::size_t sharedCoefficients = 0;  ///< Those beyond belong to one slot each.

 private:
  void makeOwn(std::uint32_t& pack);
};

}  // namespace pm::dem
