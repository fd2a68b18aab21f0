#pragma once

#include <functional>

namespace pm {

/// Calls work(0) on this thread, and work(1) … work(threads − 1) on those threads of its pool that
/// turn up before that returns. So work(0) must do all that the others leave. It must not throw.
///
/// An OpenMP team would wait, spinning, for every thread at the end of each loop. Where other
/// programs want the cores, that costs a time slice for each loop.
void workWithHelpers(int threads, const std::function<void(int)>& work);

}  // namespace pm
