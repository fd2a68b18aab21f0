#pragma once

#include <string>
#include <vector>

namespace pm {

namespace dem {
struct Kernels;
struct ContactKernels;
}  // namespace dem
namespace mpm {
struct Kernels;
}

/// The solvers' inner loops, as compiled for one instruction set.
struct KernelSet {
  std::string name;
  const dem::Kernels& dem;
  const dem::ContactKernels& contact;
  const mpm::Kernels& mpm;
};

/// The fastest set that this CPU can run.
const KernelSet& fastestKernelSet();

/// For tests and benchmarks: all that it can run, the fastest first. The last runs on any CPU.
const std::vector<KernelSet>& supportedKernelSets();

}  // namespace pm
