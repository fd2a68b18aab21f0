#pragma once

#include "Core/Implicit/Structure.h"

namespace pm::statics {

/// The lowest angular frequency of the structure at rest on its supports, rigid motion aside.
double lowestFrequency(const Structure& structure, int dimension, int threads);

}  // namespace pm::statics
