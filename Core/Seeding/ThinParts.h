#pragma once

#include "Core/Seeding/Seed.h"

namespace pm {

/// A warning if body number `index` has a wall, fin or wire that is thinner than the spacing.
/// `size` is the value of the property that sets the spacing.
std::vector<std::string> thinPartWarning(const Seed& seed, int index, double spacing,
                                         const char* property, double size, int threads);

}  // namespace pm
