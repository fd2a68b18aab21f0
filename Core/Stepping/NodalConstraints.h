#pragma once

#include <algorithm>

#include "Core/Model/Model.h"
#include "Core/Seeding/PressedSurface.h"
#include "Core/State/Archive.h"

namespace pm {

/// One axis of one particle (or node of a mesh) that a support holds.
struct Hold {
  int particle;
  int axis;
  int support;

  template <class Visit>
  void forColumns(Visit& visit) {
    visit("Particle", particle);
    visit("Axis", axis);
    visit("Support", support);
  }
};

/// One load on one particle.
struct Push {
  int particle;
  Vector3 force;  ///< For a load on a surface.
  double mass;    ///< For a load on mass, which is evaluated as the particle moves.
  int load = 0;

  /// Before the load's schedule.
  Vector3 forceAt(const Load& source, const Vector3& position) const {
    return source.actsOnSurface() ? force : Vector3(mass * source.accelerationAt(position));
  }

  template <class Visit>
  void forColumns(Visit& visit) {
    visit("Particle", particle);
    visit("Force", force);
    visit("Mass", mass);
    visit("Load", load);
  }
};

/// Sets of particles that lie in one place and move as one, where bonded bodies meet.
using Ties = std::vector<std::vector<int>>;

/// The model's supports and loads on particles or nodes, each list in order of particle.
struct NodalConstraints {
  NodalConstraints() = default;
  NodalConstraints(const Model& model, Ties tied,
                   const std::function<std::vector<int>(const Support&)>& heldBy,
                   const std::function<std::vector<Push>(const Load&)>& pushesOf);

  void transferSeeding(const Archive& archive, const Model& model, int particleCount);

  std::vector<Hold> holds;
  std::vector<Push> pushes;
  Ties ties;
  PressedSurface pressed;  ///< What the pushes of pressures gain as the body deforms.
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

}  // namespace pm
