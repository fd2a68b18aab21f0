#pragma once

#include <algorithm>

#include "Core/Seeding/Particles.h"
#include "Core/Seeding/Selector.h"

namespace pm::dem {

/// One axis of one particle that a support holds.
struct Hold {
  int particle;
  int axis;
  int support;
};

/// One load on one particle.
struct Push {
  int particle;
  int load;
  Vector3 force;  ///< For a load on a surface; a load on mass is evaluated as the particle moves.
};

/// The model's supports and loads on a lattice, each list in order of particle.
struct Constraints {
  Constraints() = default;
  Constraints(const Model& model, const std::vector<Seed>& seeds,
              const std::vector<SeededBody>& bodies, const Particles& particles);

  std::vector<Hold> holds;
  std::vector<Push> pushes;
};

/// Calls `visit` on the entries of such a list for the particles from `first` to before `end`.
template <class Entry, class Visit>
void forParticles(const std::vector<Entry>& entries, int first, int end, const Visit& visit) {
  auto entry = std::partition_point(entries.begin(), entries.end(),
                                    [&](const Entry& other) { return other.particle < first; });
  for (; entry != entries.end() && entry->particle < end; ++entry) {
    visit(*entry);
  }
}

}  // namespace pm::dem
