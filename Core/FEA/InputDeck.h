#pragma once

#include <ostream>

#include "Core/FEA/Scene.h"
#include "Core/Implicit/Structure.h"

namespace pm::fea {

/// In the keywords that CalculiX and Abaqus share. A node's number is its index plus 1, and of tied
/// nodes the elements use the first. Throws for a wall that turns, follows a path or is sticky.
void writeInputDeck(const Scene& scene, const statics::Structure& structure,
                    const Settings& settings, std::ostream& deck);

}  // namespace pm::fea
