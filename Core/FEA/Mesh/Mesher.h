#pragma once

#include "Core/FEA/Mesh/Domain.h"

namespace pm::fea {

/// The size that the mesher had at a node, and the least that is of use at a bend there.
struct NodeSizes {
  double given = 0;
  double finestAtBend = 0;
  double facetWidth = 0;  ///< See Features::facetWidthAt.
};

struct LabelledMesh {
  SimplexMesh mesh;         ///< Quadratic. Some nodes may be in no cell.
  std::vector<int> bodies;  ///< Of each cell.
  int flaws = 0;            ///< Places where the shape has detail that the mesh could not follow.
  std::vector<NodeSizes> sizes = {};  ///< Empty for a user's own mesh.
};

/// Fills the domain with curved quadratic cells. The Delaunay cells of well-spread samples follow a
/// shape nearly everywhere; nodes are added where they do not, and slivers are driven out by giving
/// their corners new random weights (Cheng et al., "Sliver exudation", 2000).
/// Throws if the shape's detail needs more than `mostCorners` corner nodes.
LabelledMesh meshOf(const Domain& domain, double mostCorners, int threads);

}  // namespace pm::fea
