#include "Core/Numerics/Parallel.h"

#include <omp.h>
#if defined(__x86_64__)
#include <pmmintrin.h>
#endif

#include <algorithm>
#include <exception>

namespace pm {
namespace {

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
    // A few long stretches each: neighbouring tasks share data, and the load still evens out.
    const int stretch = std::clamp(count / (4 * threads), 1, 32);
#pragma omp parallel num_threads(threads)
    withoutDenormals([&] {
#pragma omp for schedule(static, stretch) nowait
      for (int index = 0; index < count; ++index) {
        attempt(index);
      }
    });
  }
  if (failure) {
    std::rethrow_exception(failure);
  }
}

}  // namespace pm
