#include "Core/DEM/Contact/Kernels.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "Core/Backends/Cpu/ContactKernels.cxx"
#include <hwy/foreach_target.h>

#include "Core/DEM/Contact/PairLanes.h"
#include "Core/DEM/Contact/SearchLanes.h"
#include "Core/DEM/Contact/WallForceLanes.h"

HWY_BEFORE_NAMESPACE();
namespace pm::HWY_NAMESPACE {

const dem::ContactKernels& contactKernels() {
  static constexpr dem::ContactKernels kernels = {
      packSpheres,
      moveSpheres,
      searchLevel,
      findClosePairs,
      {findPairLoads<dem::law::Parts::Sliding>, findPairLoads<dem::law::Parts::Rolling>,
       findPairLoads<dem::law::Parts::All>},
      showPairs,
      addWallLoads};
  return kernels;
}

}  // namespace pm::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
