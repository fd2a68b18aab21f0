#pragma once

#include "Core/DEM/Contact/Surface.h"
#include "Core/Model/Model.h"

namespace pm::dem {

/// As Surface::group, for a body or wall of that name.
int groupOf(const std::vector<Interaction>& interactions, const std::string& name);

/// Appends an entry for each pair of groups, in which what is not given is negative. A device thus
/// needs no second list. It also tells each surface where its entries are, and the parts of its
/// law.
std::vector<Surface> withInteractions(std::vector<Surface> surfaces, const Model& model);

Surface surfaceOf(const Wall& wall, const std::vector<Interaction>& interactions);

/// The most that a body or wall of that name has with any other.
double largestSurfaceEnergy(const std::vector<Interaction>& interactions, const std::string& name);

/// Throws for a coefficient that the material of a body cannot take.
void requireContactLaws(const Model& model);

}  // namespace pm::dem
