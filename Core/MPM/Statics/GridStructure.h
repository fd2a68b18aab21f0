#pragma once

#include "Core/Implicit/Structure.h"
#include "Core/MPM/Solver.h"

namespace pm::mpm {

/// Total Lagrangian MPM (de Vaucorbeil et al. 2020), for an equilibrium: the grid stays with the
/// undeformed body, its nodes are the unknowns, and the particles hold the energy.
std::unique_ptr<statics::Structure> structureOf(const Model& model, const Settings& settings,
                                                int threads);

}  // namespace pm::mpm
