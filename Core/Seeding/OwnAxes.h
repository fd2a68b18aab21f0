#pragma once

#include "Core/Seeding/Seed.h"

namespace pm {

/// Gives solids that share a lattice or grid the axes of their largest flat faces, or failing those
/// of their shape. What is laid out along these fits the faces, and turns with the model.
/// In 2D the largest faces lie along the first axis.
void alignTogether(const std::vector<Seed*>& seeds);

}  // namespace pm
