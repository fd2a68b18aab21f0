#pragma once

#include "Core/Parallel/Buffer.h"

namespace pm {

/// What Core needs of MPI. All ranks make the same calls in the same order.
class Transport {
 public:
  virtual ~Transport() = default;
  virtual int count() const = 0;
  virtual int rank() const = 0;

  enum class Reduction { Largest, Sum };
  virtual void reduce(double* values, std::size_t count, Reduction reduction) = 0;
  /// The bytes of all ranks, one after another.
  virtual std::vector<char> gather(const std::vector<char>& own) = 0;
  /// The ranks that name this one among their `receivers`.
  virtual std::vector<int> sendersFor(const std::vector<int>& receivers) = 0;
  /// Sends `post`, and returns a buffer from each sender.
  virtual Mailbox deliver(const Mailbox& mailbox, const std::vector<int>& senders) = 0;
};

}  // namespace pm
