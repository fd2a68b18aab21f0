#include "Filters/Timeline/MemoryUse.h"

#include <algorithm>
#include <vtksys/SystemInformation.hxx>

#include "Core/Platform/ControlGroup.h"
#include "Core/Platform/Platform.h"

namespace pm {
namespace {

double residentBytes() {
  return 1024 * static_cast<double>(vtksys::SystemInformation().GetProcMemoryUsed());
}

double bytesInUse() {
  releaseFreedMemory();
  return residentBytes();
}

}  // namespace

double usableBytes() {
  const auto kibibytes = static_cast<double>(vtksys::SystemInformation().GetProcMemoryAvailable());
  return std::min(1024 * kibibytes, controlGroupLimits().bytes);
}

MemoryGauge::MemoryGauge() : start_(bytesInUse()) {}

double MemoryGauge::bytes() const { return bytesInUse() - start_; }

void MemoryGauge::notePeak() {
  const auto now = std::chrono::steady_clock::now();
  if (now >= due_) {
    peak_ = std::max(peak_, residentBytes() - start_);
    due_ = now + 50 * (std::chrono::steady_clock::now() - now);
  }
}

}  // namespace pm
