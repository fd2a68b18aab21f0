#include "Core/Platform/Interruption.h"

#include <chrono>

namespace pm {
namespace {

struct Poll {
  std::function<bool()> keepGoing;
  std::chrono::steady_clock::time_point due;
};

thread_local Poll poll;

}  // namespace

InterruptibleScope::InterruptibleScope(std::function<bool()> keepGoing) {
  poll = {std::move(keepGoing), {}};
}

InterruptibleScope::~InterruptibleScope() { poll = {}; }

void allowInterruption() {
  Poll& own = poll;
  if (own.keepGoing && std::chrono::steady_clock::now() >= own.due) {
    if (!own.keepGoing()) {
      throw Interrupted();
    }
    own.due = std::chrono::steady_clock::now() + std::chrono::milliseconds(5);
  }
}

}  // namespace pm
