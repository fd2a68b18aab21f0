#pragma once

#include <optional>

#include "Core/Implicit/Structure.h"

namespace pm::fea {

/// The small displacements of a structure's nodes with each load and support at its peak, roughly.
/// Nothing if it is free to move.
std::optional<Points> solveLinearTrial(const statics::Structure& structure, const Model& model,
                                       int threads);

}  // namespace pm::fea
