#pragma once

#include <functional>

namespace pm {

/// The threads to use when `requested` are asked for; 0 asks for OpenMP's default, within a
/// container's quota.
int resolveThreads(int requested);

/// Calls task(0) … task(count − 1) in any order, and passes on an exception from any of them.
/// Tasks run with denormal numbers flushed to zero: the far tail of every wave is made of them.
void parallelFor(int count, int threads, const std::function<void(int)>& task);

/// As parallelFor, for a body too cheap to be a task of its own. A task calls it `Grain` times.
template <int Grain = 1024, class Body>
void parallelForEach(int count, int threads, const Body& body) {
  parallelFor((count + Grain - 1) / Grain, threads, [&](int chunk) {
    for (int i = chunk * Grain; i < count && i < (chunk + 1) * Grain; ++i) {
      body(i);
    }
  });
}

}  // namespace pm
