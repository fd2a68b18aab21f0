#include "Core/Numerics/Parallel.h"

#include <omp.h>
#if defined(__x86_64__)
#include <pmmintrin.h>
#endif

#include <algorithm>
#include <atomic>
#include <exception>
#include <vector>

namespace pm {
namespace {

struct alignas(64) Portion {
  std::atomic<int> next;
  int end;
};

template <class Work>
void withoutDenormals(const Work& work) {
#if defined(__x86_64__)
  const unsigned saved = _mm_getcsr();
  _mm_setcsr(saved | _MM_FLUSH_ZERO_ON | _MM_DENORMALS_ZERO_ON);
  work();
  _mm_setcsr(saved);
#else
  work();
#endif
}

}  // namespace

int resolveThreads(int requested) { return requested > 0 ? requested : omp_get_max_threads(); }

void parallelFor(int count, int threads, const std::function<void(int)>& task) {
  std::exception_ptr failure;
  const auto attempt = [&](int index) {
    try {
      task(index);
    } catch (...) {
#pragma omp critical
      failure = std::current_exception();
    }
  };
  if (threads <= 1 || count <= 1) {
    withoutDenormals([&] {
      for (int index = 0; index < count; ++index) {
        attempt(index);
      }
    });
  } else {
    // Each thread starts on a portion of its own, whose data it may still hold from the last loop,
    // and then helps the others.
    std::vector<Portion> portions(threads);
    for (int i = 0; i < threads; ++i) {
      portions[i].next = static_cast<int>(1L * count * i / threads);
      portions[i].end = static_cast<int>(1L * count * (i + 1) / threads);
    }
    const int stretch = count / (64 * threads) + 1;
#pragma omp parallel num_threads(threads)
    withoutDenormals([&] {
      for (int i = 0; i < threads; ++i) {
        Portion& portion = portions[(omp_get_thread_num() + i) % threads];
        while (portion.next.load(std::memory_order_relaxed) < portion.end) {
          const int first = portion.next.fetch_add(stretch, std::memory_order_relaxed);
          for (int index = first; index < std::min(first + stretch, portion.end); ++index) {
            attempt(index);
          }
        }
      }
    });
  }
  if (failure) {
    std::rethrow_exception(failure);
  }
}

}  // namespace pm
