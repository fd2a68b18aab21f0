#pragma once

#include <memory>

namespace pm::device {

class LatticeDevice;
class PointDevice;
struct LatticePlan;
struct PointPlan;

/// Where the steps run, if not on the CPU's own kernels.
struct Backend {
  double (*freeBytes)();
  std::unique_ptr<PointDevice> (*points)(const PointPlan&);
  std::unique_ptr<LatticeDevice> (*lattice)(const LatticePlan&);

  /// Throws unless the device has room. `property` sets the resolution.
  void requireRoom(double bytes, const char* property) const;
};

/// Throws an Error that names the cause if this build lacks CUDA, or no device can run it.
const Backend& cudaBackend();

}  // namespace pm::device
