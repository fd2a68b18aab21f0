#pragma once

#include <map>
#include <memory>
#include <string>

namespace pm::device {

class LatticeDevice;
class PointDevice;
class SphereDevice;
struct LatticePlan;
struct PointPlan;
struct SpherePlan;

/// Seconds, by the mangled name of what ran.
using KernelTimes = std::map<std::string, double>;

/// Where the steps run, if not on the CPU's own kernels.
struct Backend {
  double (*freeBytes)();
  std::unique_ptr<PointDevice> (*points)(const PointPlan&);
  std::unique_ptr<LatticeDevice> (*lattice)(const LatticePlan&, const SpherePlan&);
  std::unique_ptr<SphereDevice> (*spheres)(const SpherePlan&);  ///< For a run without lattices.
  /// From now on waits for each kernel, and adds its time there; or, given null, no longer.
  void (*timeKernels)(KernelTimes*);
  /// A burst keeps its step while that is within this share of what the CPU would choose.
  double stepSlack = 0.01;

  /// Throws unless the device has room. `mend` is the way to fewer particles.
  void requireRoom(double bytes, const char* mend) const;
};

/// Throws an Error that names the cause if this build lacks CUDA, or no device can run it.
const Backend& cudaBackend();

}  // namespace pm::device
