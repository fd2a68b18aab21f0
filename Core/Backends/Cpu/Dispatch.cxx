#include "Core/Stepping/KernelSet.h"

#include <cstdint>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "Core/Backends/Cpu/Dispatch.cxx"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

namespace pm::HWY_NAMESPACE {

const dem::Kernels& demKernels();
const dem::ContactKernels& contactKernels();
const mpm::Kernels& mpmKernels();
void subtractProduct(const LowerProduct& product);
void substituteForward(const PanelSolve& solve);
void substituteBackward(const PanelSolve& solve);

const KernelSet& kernelSet() {
  static const KernelSet set{HWY_TARGET == HWY_AVX3   ? "AVX-512"
                             : HWY_TARGET == HWY_AVX2 ? "AVX2"
                                                      : "portable",
                             demKernels(),
                             contactKernels(),
                             mpmKernels(),
                             subtractProduct,
                             substituteForward,
                             substituteBackward};
  return set;
}

}  // namespace pm::HWY_NAMESPACE

#if HWY_ONCE
namespace pm {

HWY_EXPORT(kernelSet);

const KernelSet& fastestKernelSet() { return HWY_DYNAMIC_DISPATCH(kernelSet)(); }

const std::vector<KernelSet>& supportedKernelSets() {
  static const std::vector<KernelSet> sets = [] {
    std::vector<KernelSet> found;
    // The lowest bit is the best target.
    for (std::int64_t left = (hwy::SupportedTargets() | HWY_STATIC_TARGET) & HWY_TARGETS; left != 0;
         left &= left - 1) {
      hwy::SetSupportedTargetsForTest(left);
      found.push_back(fastestKernelSet());
    }
    hwy::SetSupportedTargetsForTest(0);
    return found;
  }();
  return sets;
}

}  // namespace pm
#endif
