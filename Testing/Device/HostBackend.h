#pragma once

#include "Core/Stepping/Backend.h"

namespace pm::test {

/// The CUDA back end's own code, with the host in the GPU's place and its threads in random order.
const device::Backend& hostBackend();

/// What goes wrong on it.
struct HostFaults {
  long callsBeforeFault = -1;  ///< From then on every call fails, as on a GPU. Negative for never.
  long allocationsLeft = -1;
  long heldAllocations = 0;
};
HostFaults& hostFaults();

/// How often the host would have waited for a GPU.
long& hostWaits();

}  // namespace pm::test
