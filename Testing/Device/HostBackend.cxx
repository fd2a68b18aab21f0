#include "Testing/Device/HostBackend.h"

#include <random>

#include "Core/Backends/Cuda/Factory.h"

namespace pm::standIn {
namespace {

constexpr std::align_val_t alignment{256};

void noteCall() {
  long& calls = test::hostFaults().callsBeforeFault;
  if (calls == 0) {
    reportFault("a fault that the test has made");
  }
  --calls;
}

}  // namespace

void* allocateBytes(std::size_t count) {
  noteCall();
  if (test::hostFaults().allocationsLeft-- == 0) {
    reportNoMemory();
  }
  ++test::hostFaults().heldAllocations;
  // What is read before it is set is then NaN, or −1.
  return std::memset(::operator new(count, alignment), 0xFF, count);
}

void releaseBytes(void* memory) noexcept {
  --test::hostFaults().heldAllocations;
  ::operator delete(memory, alignment);
}

void copyBytes(void* to, const void* from, std::size_t count) {
  noteCall();
  test::hostWaits() += haltFlag == nullptr ? 1 : 0;
  std::memcpy(to, from, count);
}

void waitForKernels() { ++test::hostWaits(); }

void inAnyOrder(int count, const int* halt, const std::function<void(int)>& task) {
  static std::minstd_rand random;
  noteCall();
  std::vector<int> order(halt != nullptr && *halt != 0 ? 0 : count);
  std::iota(order.begin(), order.end(), 0);
  std::shuffle(order.begin(), order.end(), random);
  // parallelFor flushes denormal numbers, as the GPU does.
  parallelFor(1, 1,
              [&](int /*only*/) { std::for_each(order.begin(), order.end(), std::cref(task)); });
}

}  // namespace pm::standIn

namespace pm::test {

const device::Backend& hostBackend() {
  static const device::Backend backend = standIn::backendWith([] { return 0x1p30; });
  return backend;
}

HostFaults& hostFaults() {
  static HostFaults faults;
  return faults;
}

long& hostWaits() {
  static long waits = 0;
  return waits;
}

}  // namespace pm::test
