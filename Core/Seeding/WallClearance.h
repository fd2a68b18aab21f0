#pragma once

#include "Core/Seeding/Seed.h"

namespace pm {

/// For each of a body's places, the way to its body's side of the walls at time 0; empty if none
/// has a way to go. A place has one if it lies on a wall, or if the body is sunk into that wall by
/// no more than `resolution`. It ends at least `gap` from the wall. Deeper walls divide liquid,
/// sand and grains.
///
/// Throws for a solid that they would divide. Copies and runs with a Start are left as they are.
Points waysClearOfWalls(const Model& model, const Seed& seed, const Points& places,
                        double resolution, double gap, int threads);

}  // namespace pm
