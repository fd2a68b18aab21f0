#pragma once

#include "Core/Model/Model.h"

namespace pm {

/// Whether Rigid and Sand become grains of their own size, as in DEM, or a continuum.
enum class GrainForm { Discrete, Continuum };

/// Sets the copies of each body that is fed by mass to as many as come nearest to that mass.
void countCopies(Model& model, GrainForm form);

}  // namespace pm
