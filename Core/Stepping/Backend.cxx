#include "Core/Stepping/Backend.h"

#include <iomanip>

#include "Core/Model/Error.h"

namespace pm::device {

void Backend::requireRoom(double bytes, const char* mend) const {
  constexpr double gibibyte = 1 << 30;
  if (const double free = freeBytes(); bytes > free) {
    throw Error(std::setprecision(3), "Device CUDA: the run needs about ", bytes / gibibyte,
                " GiB of the GPU's memory, and ", free / gibibyte, " GiB are free. ", mend,
                ", or set Device to CPU.");
  }
}

#ifndef PM_WITH_CUDA
const Backend& cudaBackend() {
  throw Error(
      "Device is CUDA, but the plugin was built without nvcc. Set Device to CPU, or build it ",
      "again with the CUDA toolkit.");
}
#endif

}  // namespace pm::device
