#pragma once

#include <limits>

#include "Core/DEM/Contact/Spheres.h"
#include "Core/DEM/Fracture/BrittlePatches.h"
#include "Core/DEM/Solver.h"
#include "Core/DEM/Surfaces.h"
#include "Core/Parallel/GlobalIds.h"
#include "Core/Stepping/NodalConstraints.h"
#include "Core/Stepping/SurfaceSample.h"

namespace pm::dem {

/// What this rank has seeded of one body of the model. Its copies follow each other in the ids.
struct Part {
  Role role = Role::Site;
  int firstId = 0;
  int size = 0;  ///< Of one copy.
  int copies = 1;
  int firstPiece = 0;  ///< A global id. Bodies that are bonded to each other share it.
  bool isInserted = false;
  bool isFree = true;  ///< No support or load could bring it back from a fall.
  double spacing = 0;
  /// Of a lattice: its spheres are inscribed in the true surface, and walls stop them there.
  bool meetsAtSurface = false;
  int dimension = 0;

  /// Of the body as it was given.
  Vector3 centre = Vector3::Zero();
  Matrix3 inertia = Matrix3::Zero();  ///< Of a clump, over its mass.
  Points places;                      ///< These two if it is inserted.
  Eigen::ArrayXd radii;
  Eigen::Matrix3Xd velocities;
  Eigen::Matrix3Xd spins;     ///< Of grains.
  std::vector<int> surfaces;  ///< −1 for a site that does not collide.

  std::vector<double> scales;  ///< Of each copy on any rank; empty if they are all 1.

  /// With which a particle of that radius collides.
  double contactRadius(double radius) const {
    if (meetsAtSurface) {
      // Those of a face touch each other, and those at an edge round it off less.
      radius = spacing * std::pow(2 * radius / spacing, dimension);
    }
    return role == Role::Site ? std::clamp(radius, spacing / 4, spacing / 2) : radius;
  }
  int endId() const { return firstId + size * copies; }
  double scaleOf(int copy) const { return scales.empty() ? 1 : scales[copy]; }

  template <class Visit>
  void forColumns(Visit& visit) {
    visit("Role", role);
    visit("FirstIndex", firstId);
    visit("Size", size);
    visit("Copies", copies);
    visit("FirstPiece", firstPiece);
    visit("IsInserted", isInserted);
    visit("IsFree", isFree);
    visit("Spacing", spacing);
    visit("MeetsAtSurface", meetsAtSurface, 0);
    visit("Dimension", dimension, 0);
    visit("Centre", centre);
    visit("Inertia", inertia);
  }
};

/// This rank's share of a model as particles. A run places copies, breaks bonds, and adds migrants.
/// Within DEM an id is an index here. A particle's global id is the same on any number of ranks.
struct Scene {
  /// Throws an Error for a model or settings that DEM cannot run.
  Scene(const Model& model, const Settings& settings, int threads);

  const Part& partOf(int id) const { return parts[network.particles.bodies[id]]; }

  bool has(Role role) const {
    return std::any_of(parts.begin(), parts.end(), [&](auto& part) { return part.role == role; });
  }
  bool hasOnlyLattices() const {
    return !has(Role::Grain) && !has(Role::Drop) && !has(Role::Member);
  }
  bool hasCopies() const {
    return std::any_of(parts.begin(), parts.end(), [](auto& part) { return part.isInserted; });
  }

  double contactRadius(int id) const {
    return partOf(id).contactRadius(network.particles.radii[id]);
  }

  int globalId(int id) const {
    return id < globalIds.count() ? globalIds.idOf(id) : migrantIds[id - globalIds.count()];
  }
  int copyOf(int id) const {
    const int body = network.particles.bodies[id];
    return parts[body].isInserted ? (globalId(id) - globalIds.firstId(body)) / parts[body].size : 0;
  }

  GlobalIds globalIds;
  std::vector<int> migrantIds;  ///< The global ids of the particles after the seeded ones.
  bool canBreak = false;
  Network network;
  NodalConstraints constraints;
  std::vector<Part> parts;
  Surfaces surfaces;
  BrittlePatches brittlePatches;
  Points inward;                                                   ///< See WallTouches.
  double finestSpacing = std::numeric_limits<double>::infinity();  ///< Of the lattices.
  std::vector<int> misplacedSites;                                 ///< See SupportBorders.
  std::vector<SurfaceSample> surfaceSamples;                       ///< In an equilibrium.
  std::vector<std::string> warnings;

 private:
  void transferSeeding(const Archive& archive, const Model& model);
  void requireSound(const Model& model, bool hasContact) const;
};

}  // namespace pm::dem
