#include "Core/Stepping/KernelSet.h"

#include <hwy/targets.h>

namespace pm {

// CMake compiles each kernel file into each of these namespaces.
#define PM_DECLARE_KERNELS(Target)             \
  namespace Target {                           \
  const dem::Kernels& demKernels();            \
  const dem::ContactKernels& contactKernels(); \
  const mpm::Kernels& mpmKernels();            \
  }
PM_DECLARE_KERNELS(portable)
PM_DECLARE_KERNELS(avx2)
PM_DECLARE_KERNELS(avx512)

const std::vector<KernelSet>& supportedKernelSets() {
  static const std::vector<KernelSet> sets = [] {
    std::vector<KernelSet> found;
#if HWY_ARCH_X86_64
    if ((hwy::SupportedTargets() & HWY_AVX3) != 0) {
      found.push_back(
          {"AVX-512", avx512::demKernels(), avx512::contactKernels(), avx512::mpmKernels()});
    }
    if ((hwy::SupportedTargets() & HWY_AVX2) != 0) {
      found.push_back({"AVX2", avx2::demKernels(), avx2::contactKernels(), avx2::mpmKernels()});
    }
#endif
    found.push_back(
        {"portable", portable::demKernels(), portable::contactKernels(), portable::mpmKernels()});
    return found;
  }();
  return sets;
}

}  // namespace pm
