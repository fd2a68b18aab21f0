#pragma once

#include "Core/FEA/Scene.h"

namespace pm::fea {

/// The model's supports and loads on the mesh. Loads are integrated with the shape functions.
NodalConstraints constraintsOf(const Scene& scene);

}  // namespace pm::fea
