#include "Core/Platform/Threads.h"

#include <omp.h>

#include <algorithm>
#include <atomic>
#include <exception>
#include <vector>

#include "Core/Platform/ControlGroup.h"
#include "Core/Platform/Interruption.h"
#include "Core/Platform/Platform.h"
#include "Core/Platform/ThreadPool.h"

namespace pm {
namespace {

struct alignas(64) Portion {
  std::atomic<int> next;
  int end;
};

}  // namespace

int resolveThreads(int requested) {
  static const double quota = std::ceil(controlGroupLimits().cores);
  return requested > 0 ? requested
                       : static_cast<int>(std::min<double>(omp_get_max_threads(), quota));
}

void parallelFor(int count, int threads, const std::function<void(int)>& task) {
  std::atomic<bool> hasFailed = false;
  std::exception_ptr failure;
  const auto attempt = [&](int first, int end) {
    try {
      allowInterruption();
      for (int index = first; index < end && !hasFailed.load(std::memory_order_relaxed); ++index) {
        task(index);
      }
    } catch (...) {
      if (!hasFailed.exchange(true)) {
        failure = std::current_exception();
      }
    }
  };
  const int team = std::min(threads, count);
  const int stretch = count / (64 * std::max(team, 1)) + 1;
  if (team <= 1) {
    const WithoutDenormals mode;
    for (int first = 0; first < count; first += stretch) {
      attempt(first, std::min(first + stretch, count));
    }
  } else {
    // Each thread starts on a portion of its own, whose data it may still hold from the last loop,
    // and then helps the others.
    std::vector<Portion> portions(team);
    for (int i = 0; i < team; ++i) {
      portions[i].next = static_cast<int>(1LL * count * i / team);
      portions[i].end = static_cast<int>(1LL * count * (i + 1) / team);
    }
    workWithHelpers(team, [&](int thread) {
      const WithoutDenormals mode;
      for (int i = 0; i < team; ++i) {
        Portion& portion = portions[(thread + i) % team];
        while (portion.next.load(std::memory_order_relaxed) < portion.end) {
          const int first = portion.next.fetch_add(stretch, std::memory_order_relaxed);
          attempt(first, std::min(first + stretch, portion.end));
        }
      }
    });
  }
  if (failure) {
    std::rethrow_exception(failure);
  }
}

}  // namespace pm
