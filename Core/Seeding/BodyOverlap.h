#pragma once

#include "Core/Model/Model.h"

namespace pm {

/// Whether a solver makes true spheres of round Rigid shapes, and of Rigid or Sand points.
enum class Grains { AreSpheres, AreContinuum };

/// Where bodies overlap, takes the place from all but one: liquid, sand and snow give way to
/// solids and to streams, and else a body to the later ones. Copies are left out. Throws if nothing
/// of a body is left.
void separateBodies(Model& model, Grains grains, int threads);

}  // namespace pm
