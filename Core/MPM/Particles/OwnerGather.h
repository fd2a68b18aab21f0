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
  /// Whether this rank owns it, and it is still in the run.
  bool has(int index) const { return locations_[index] != nowhere; }
  /// For the index of such a particle.
  Location find(int index) const {
    return locations_[index] >= 0 ? Location{store_, locations_[index]}
                                  : Location{returned_, ~locations_[index]};
  }

 private:
  static constexpr int nowhere = INT_MIN;

  const ParticleStore& store_;
  ParticleStore returned_;
  std::vector<int> locations_;
};

/// Gives each slot of the store the value that its particle has at home, where they go by index.
/// Those that have entered since the seeding get 0.
template <class Value>
std::vector<Value> fetchFromHome(const std::vector<Value>& values, const ParticleStore& store,
                                 const GlobalIds& globalIds);

}  // namespace pm::mpm
