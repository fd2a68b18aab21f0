#pragma once

#include <functional>
#include <stdexcept>

namespace pm {

class Interrupted : public std::runtime_error {
 public:
  Interrupted() : std::runtime_error("It was stopped before its first frame.") {}
};

/// Lets work that has no steps, such as seeding, be stopped. While it exists, this thread's long
/// loops ask `keepGoing` every few milliseconds, and throw Interrupted if it says no.
class InterruptibleScope {
 public:
  explicit InterruptibleScope(std::function<bool()> keepGoing);
  ~InterruptibleScope();
  InterruptibleScope(const InterruptibleScope&) = delete;
  void operator=(const InterruptibleScope&) = delete;
};

/// Cheap enough to call every microsecond.
void allowInterruption();

}  // namespace pm
