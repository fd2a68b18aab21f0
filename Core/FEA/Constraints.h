#pragma once

#include "Core/FEA/Mesh/Topology.h"
#include "Core/FEA/Scene.h"

namespace pm::fea {

/// The model's supports and loads on the mesh. Loads are integrated with the shape functions.
/// Unless `pressureFollows`, a pressure keeps the force that it has at rest.
NodalConstraints constraintsOf(const Scene& scene, bool pressureFollows);

/// The cells that are not wholly held, in rising order. Stress jumps where they end.
std::vector<int> freeCellsOf(const SimplexMesh& mesh, const std::vector<Hold>& holds,
                             int dimension);

/// The mean over a face.
struct FacePressure {
  Face face;
  double pressure;
};
std::vector<FacePressure> facePressuresOf(const Scene& scene, const Load& load);

/// Of the supports and loads that have no face of the mesh, and so act on points or lines. The
/// displacement there has no limit, and would only grow with refinement.
struct ConcentratedNodes {
  std::vector<int> held;
  std::vector<int> loaded;
};
ConcentratedNodes concentratedNodesOf(const Scene& scene, const NodalConstraints& constraints);

}  // namespace pm::fea
