#pragma once

#include "Core/FEA/Scene.h"

namespace pm::fea {

/// The model's supports and loads on the mesh. Loads are integrated with the shape functions.
/// Unless `pressureFollows`, a pressure keeps the force that it has at rest.
NodalConstraints constraintsOf(const Scene& scene, bool pressureFollows);

}  // namespace pm::fea
