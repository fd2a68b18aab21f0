#pragma once

#include "Core/Model/Model.h"

namespace pm {

/// Puts a value from the scene in place of each 0 that stands for automatic: a liquid's bulk
/// modulus, and an attractor's softening. They scale with the units, whatever those are.
void resolveAutomaticValues(Model& model);

}  // namespace pm
