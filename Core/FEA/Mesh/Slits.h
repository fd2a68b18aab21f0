#pragma once

#include "Core/FEA/Mesh/Mesher.h"
#include "Core/Seeding/Seed.h"

namespace pm::fea {

/// Parts the cells that a crack, or a gap too narrow to mesh, lies between: each side gets nodes of
/// its own. `slits` are the facets near which to look. At a front the two sides stay joined.
void openSlits(LabelledMesh& source, const std::vector<Facet>& slits,
               const std::vector<Seed>& seeds, int dimension);

}  // namespace pm::fea
