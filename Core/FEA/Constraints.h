#pragma once

#include "Core/FEA/Scene.h"

namespace pm::fea {

/// The model's supports and loads on the mesh. Loads are integrated with the shape functions.
/// Unless `pressureFollows`, a pressure keeps the force that it has at rest.
NodalConstraints constraintsOf(const Scene& scene, bool pressureFollows);

/// The cells that are not wholly held, in rising order. Stress jumps where they end.
std::vector<int> freeCellsOf(const SimplexMesh& mesh, const std::vector<Hold>& holds,
                             int dimension);

}  // namespace pm::fea
