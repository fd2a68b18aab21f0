#pragma once

#include "Core/FEA/Mesh/Mesher.h"
#include "Core/FEA/Solver.h"
#include "Core/Materials/Law.h"
#include "Core/Seeding/Seed.h"
#include "Core/Stepping/NodalConstraints.h"

namespace pm::fea {

/// All bodies as one quadratic mesh. Each has nodes of its own, so that stress may jump at a seam.
struct Scene {
  /// It refers to `problem`, and reads the seeded model of `settings` if that is being read. Throws
  /// an Error for a model or settings that FEA cannot run.
  Scene(const Model& problem, const Settings& settings, int threads);

  /// Meshes the bodies anew, but for those that keep their own mesh.
  void remesh(const SizeField& refinement, int threads);

  void transferSeeding(const Archive& archive);

  const Model& model;
  std::vector<Seed> seeds;
  double elementSize = 0;

  SimplexMesh mesh;
  std::vector<int> nodeBodies;
  Ties ties;

  // For each cell.
  std::vector<int> bodies;
  std::vector<Lame> moduli;
  std::vector<double> densities;
  double depthAt(int cell, const Vector3& place) const {
    return seeds[bodies[cell]].depthAt(place);
  }
  std::vector<int> cellsOf(int body) const;
  Points centresOf(const std::vector<int>& cells) const;
  /// Calls visit(cell, what its constants depend on) for a body's cells.
  void forInputsOfCells(int body,
                        const std::function<void(int, const materials::Inputs&)>& visit) const;
  /// For each body, the first of those that it shares nodes with.
  std::vector<int> joinedBodies() const;

  std::vector<std::string> warnings;

  // For refinement; a mesh that was read has none of these.
  bool hasMadeMesh() const;
  double mostCorners = 0;        ///< That fit in memory.
  std::vector<NodeSizes> sizes;  ///< For each node; 0 in a user's own mesh.
  std::vector<int> groups;       ///< For each body, the first of those that it is bonded to.

 private:
  LabelledMesh meshOfGroup(const std::vector<int>& group, const SizeField& refinement, int threads);

  bool keepsOwnMeshes_;
};

}  // namespace pm::fea
