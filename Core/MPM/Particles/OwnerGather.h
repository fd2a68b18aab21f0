#pragma once

#include "Core/MPM/Particles/ParticleStore.h"

namespace pm::mpm {

/// The present state of the particles that this rank seeded, wherever they have gone since.
/// What never changes about a particle stays at home, and so does its part of the output.
class OwnerGather {
 public:
  /// It refers to `store`.
  OwnerGather(const ParticleStore& store, const GlobalIds& globalIds, int threads);

  struct Location {
    const ParticleStore& store;
    int slot;
  };
  /// For the index of a particle that this rank owns.
  Location find(int index) const {
    return locations_[index] >= 0 ? Location{store_, locations_[index]}
                                  : Location{returned_, ~locations_[index]};
  }

 private:
  const ParticleStore& store_;
  ParticleStore returned_;
  std::vector<int> locations_;
};

/// Gives each slot of the store the value that its particle has at home, where they go by index.
template <class Value>
std::vector<Value> fetchFromHome(const std::vector<Value>& values, const ParticleStore& store,
                                 const GlobalIds& globalIds);

}  // namespace pm::mpm
