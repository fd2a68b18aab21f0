#pragma once

#include "Core/MPM/Contact/WallBins.h"
#include "Core/MPM/PointDevice.h"
#include "Core/MPM/Scene.h"

namespace pm::mpm {

/// What stays the same through a run on a device. It refers to `walls`.
device::PointPlan planFor(const Model& model, const Settings& settings, const Scene& scene,
                          const WallBins& walls);

}  // namespace pm::mpm
