#pragma once

#include "Core/MPM/Particles/SeededPoints.h"

namespace pm::mpm {

/// The states of the laws with which the particles bear their weight where they were seeded: a
/// column for each. Soil that is too steep to stand gets its elastic state. Throws if the bodies do
/// not come to rest.
Eigen::MatrixXf settledStates(const Model& model, const SeededPoints& seededPoints,
                              const Settings& settings);

}  // namespace pm::mpm
