#pragma once

#include "Core/Parallel/GlobalIds.h"
#include "Core/Seeding/PressedSurface.h"
#include "Core/Seeding/Seed.h"
#include "Core/Seeding/SurfacePatches.h"

namespace pm {

/// A support on a face holds the lattice sites or grid nodes outside it, and those up to this
/// many spacings under it: the nearest layer, with a tie at half a spacing left free.
constexpr double faceHoldDepth = 0.45;

/// A patch of surface, and the particles that stand for it.
struct SurfaceGrip {
  SurfacePatch patch;
  std::vector<Share> shares;
  int number;  ///< Among the patches.
};

/// The particles, by index, in the regions of a support or load.
struct Selection {
  std::vector<int> inside;
  std::vector<SurfaceGrip> surface;
  std::vector<SurfacePatch> patches;  ///< Also those that only other ranks grip.
};

struct ParticleForce {
  int particle;
  Vector3 force;
  /// From the particle to the surface on which a pressure acts. It lies along the force.
  Vector3 lever = Vector3::Zero();
};

/// Turns the regions of supports and loads into particles, for any solver: of a body with
/// copies, into those of the first.
/// Each method throws if its regions select nothing.
class Selector {
 public:
  Selector(const std::vector<Seed>& seeds, const std::vector<SeededBody>& bodies,
           const GlobalIds& globalIds);

  Selection select(const std::vector<Target>& targets) const { return select(targets, {}); }

  /// For a load that acts on mass.
  std::vector<int> particlesOf(const Load& load) const;

  /// For a load that acts on a surface: the force on each particle, in order of index.
  std::vector<ParticleForce> forcesOf(const Load& load) const;

  /// The faces that the model's pressures act on, of the bodies for which `follows` holds. With
  /// several ranks, those around this rank's particles.
  PressedSurface pressedSurface(const Model& model, const std::function<bool(int)>& follows) const;

  /// Whether any rank has one of its own in its list.
  bool ownsAny(const std::vector<int>& particles) const;

 private:
  Selection select(const std::vector<Target>& targets, const Load& load) const;
  void addInside(const Target& target, std::vector<int>& inside) const;
  void addSurface(const Target& target, const Load& load, Selection& selection) const;

  const std::vector<Seed>& seeds_;
  const std::vector<SeededBody>& bodies_;
  const GlobalIds& globalIds_;
};

}  // namespace pm
