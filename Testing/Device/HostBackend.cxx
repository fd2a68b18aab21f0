#include "Testing/Device/HostBackend.h"

#include "Core/Backends/Cuda/Factory.h"

namespace pm::test {

const device::Backend& hostBackend() {
  static const device::Backend backend = standIn::backendWith([] { return 0x1p30; });
  return backend;
}

}  // namespace pm::test
