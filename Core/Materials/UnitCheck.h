#pragma once

#include "Core/Model/Model.h"

namespace pm {

/// A density, modulus or strength has no default that suits all units, and a number does not tell
/// its unit. These warnings name each one that is at its default where that cannot be meant.
std::vector<std::string> doubtsAboutUnits(const Model& model);

}  // namespace pm
