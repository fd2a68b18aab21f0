#pragma once

#include "Core/Stepping/Frame.h"

namespace pm::mpm {

/// The same as Particles in less memory: most particles weigh what their neighbour does.
class CompactParticles {
 public:
  explicit CompactParticles(const Particles& particles) : restPositions_(particles.restPositions) {
    for (int id = 0; id < particles.count(); ++id) {
      const Sizes sizes = {particles.masses[id], particles.volumes[id], particles.radii[id]};
      if (id == 0 || alike_.back().sizes != sizes || alike_.back().body != particles.bodies[id]) {
        alike_.push_back({sizes, particles.bodies[id], id});
      }
      ++alike_.back().end;
    }
    alike_.shrink_to_fit();
  }

  int count() const { return static_cast<int>(restPositions_.size()); }
  const Vector3& restPosition(int id) const { return restPositions_[id]; }

  ParticleFacts factsOf(int id) const {
    const auto isBefore = [&](const Alike& some) { return some.end <= id; };
    const Alike& own = *std::partition_point(alike_.begin(), alike_.end(), isBefore);
    return {restPositions_[id], own.sizes[0], own.sizes[1], own.sizes[2], own.body};
  }

 private:
  using Sizes = std::array<double, 3>;
  struct Alike {
    Sizes sizes;
    int body;
    int end;
  };

  Points restPositions_;
  std::vector<Alike> alike_;
};

}  // namespace pm::mpm
