#pragma once

#include "Core/Seeding/Seed.h"

// Shapes that can be filled, but not as their maker would expect.
namespace pm {

/// One for each body in which two shells cut into each other, or one into itself.
std::vector<std::string> overlapWarnings(const Model& model, int threads);

/// A warning if body number `index` has a wall, fin or wire that is thinner than the spacing.
/// `size` is the value of the property that sets the spacing.
std::vector<std::string> thinPartWarning(const Seed& seed, int index, double spacing,
                                         const char* property, double size, int threads);

}  // namespace pm
