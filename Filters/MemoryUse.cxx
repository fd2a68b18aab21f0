#include "Filters/MemoryUse.h"

#include <malloc.h>

#include <algorithm>
#include <vtksys/SystemInformation.hxx>

#include "Core/Numerics/ControlGroup.h"

namespace pm {
namespace {

double heapBytes() {
  const struct mallinfo2 heap = mallinfo2();
  return static_cast<double>(heap.uordblks + heap.hblkhd);
}

}  // namespace

double usableBytes() {
  const auto kibibytes = static_cast<double>(vtksys::SystemInformation().GetProcMemoryAvailable());
  return std::min(1024 * kibibytes, controlGroupLimits().bytes);
}

HeapGauge::HeapGauge() : start_(heapBytes()) {}

double HeapGauge::bytes() const { return heapBytes() - start_; }

void HeapGauge::notePeak() {
  const auto now = std::chrono::steady_clock::now();
  if (now >= due_) {
    peak_ = std::max(peak_, bytes());
    due_ = now + 50 * (std::chrono::steady_clock::now() - now);
  }
}

}  // namespace pm
