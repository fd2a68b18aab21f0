#pragma once

#include "Core/Backends/Cuda/Points.h"
#include "Core/Backends/Cuda/Sites.h"
#include "Core/Stepping/Backend.h"

namespace pm::PM_THREAD_LANES {

template <template <int> class Made, class Interface, class... Plan>
std::unique_ptr<Interface> inDimension(int dimension, const Plan&... plan) {
  if (dimension == 2) {
    return std::make_unique<Made<2>>(plan...);
  }
  return std::make_unique<Made<3>>(plan...);
}

inline device::Backend backendWith(double (*freeBytes)()) {
  return {freeBytes,
          [](const device::PointPlan& plan) {
            return inDimension<Points, device::PointDevice>(plan.layout.dimension, plan);
          },
          [](const device::LatticePlan& plan, const device::SpherePlan& spheres) {
            return inDimension<Sites, device::LatticeDevice>(plan.dimension, plan, spheres);
          },
          [](const device::SpherePlan& plan) -> std::unique_ptr<device::SphereDevice> {
            return std::make_unique<Spheres>(plan, [] { return dem::MovingSites{}; });
          },
          [](device::KernelTimes* times) { kernelTimes = times; }};
}

}  // namespace pm::PM_THREAD_LANES
