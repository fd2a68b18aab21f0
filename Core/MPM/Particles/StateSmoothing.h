#pragma once

#include "Core/MPM/Particles/SeededPoints.h"

namespace pm::mpm {

/// Replaces the elastic strain of each particle of soil by a linear fit to those of its body around
/// it. `states` is as Scene::lawStates gives it.
void smoothSoil(const SeededPoints& seededPoints, Eigen::MatrixXf& states, int threads);

}  // namespace pm::mpm
