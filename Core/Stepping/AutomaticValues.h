#pragma once

#include "Core/Model/Model.h"

namespace pm {

/// Puts a value from the scene in place of each 0 that stands for automatic: a liquid's bulk
/// modulus, and an attractor's softening. They scale with the units, whatever those are.
/// In a quasi-static run, the sound of a liquid is damped even if its modulus is typed.
void resolveAutomaticValues(Model& model, bool isQuasiStatic = false);

/// Points that span the room in which the body, or any copy of it, starts.
Points startingRoomOf(const Body& body);

}  // namespace pm
