#pragma once

#include "Core/Seeding/Solid.h"

// The lengths of a shape that a resolution must follow.
namespace pm {

/// The radius of the tightest hole or fillet, or infinity. Sharp corners do not count: no
/// resolution gives their stress.
double smallestConcaveRadius(const Solid& solid);

/// The thickness of the thinnest walls that make up a few per cent of the surface, up to `most`.
double wallThickness(const Solid& solid, double most);

}  // namespace pm
