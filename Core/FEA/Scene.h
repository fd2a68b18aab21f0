#pragma once

#include "Core/FEA/Solver.h"
#include "Core/Seeding/Seed.h"
#include "Core/Stepping/NodalConstraints.h"

namespace pm::fea {

/// All bodies as one quadratic mesh. Each has nodes of its own, so that stress may jump at a seam.
struct Scene {
  /// It refers to `problem`. Throws an Error for a model or settings that FEA cannot run.
  Scene(const Model& problem, const Settings& settings, int threads);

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
  double depthOf(int cell) const { return seeds[bodies[cell]].depth; }

  std::vector<std::string> warnings;

 private:
  void meshBodies(const Settings& settings, int threads);
  void transferSeeding(const Archive& archive);
};

}  // namespace pm::fea
