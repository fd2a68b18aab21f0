#pragma once

#include "Core/MPM/ParticleStore.h"

namespace pm::mpm {

/// The present state of the particles that this rank seeded, wherever they have gone since.
/// What never changes about a particle stays at home, and so does its part of the output.
class Homecoming {
 public:
  /// It refers to `store`.
  Homecoming(const ParticleStore& store, const Census& census, int threads);

  struct Seat {
    const ParticleStore& store;
    int slot;
  };
  /// For the index of a particle that the census owns.
  Seat find(int index) const {
    return seats_[index] >= 0 ? Seat{store_, seats_[index]} : Seat{returned_, ~seats_[index]};
  }

 private:
  const ParticleStore& store_;
  ParticleStore returned_;
  std::vector<int> seats_;
};

/// Gives each slot of the store the value that its particle has at home, where they go by index.
std::vector<int> fetchFromHome(const std::vector<int>& values, const ParticleStore& store,
                               const Census& census);

}  // namespace pm::mpm
