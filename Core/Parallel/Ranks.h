#pragma once

#include <functional>
#include <memory>
#include <string>

#include "Core/Math/Geometry.h"
#include "Core/Parallel/Transport.h"

namespace pm {

/// The processes that share a run; by default, this one alone.
///
/// All ranks make the same calls in the same order, within together(). Each call starts with the
/// same small reduction, which a rank that has thrown joins instead; so none waits for it in vain.
class Ranks {
 public:
  Ranks() = default;
  explicit Ranks(std::unique_ptr<Transport> transport);

  int count() const { return count_; }
  int rank() const { return rank_; }
  bool areSeveral() const { return count_ > 1; }
  bool isFirst() const { return rank_ == 0; }
  /// In the buffers that this rank has sent to others.
  double bytesSent() const;

  /// Runs `work`. If that throws on any rank, it throws the lowest such rank's error on all.
  void together(const std::function<void()>& work) const;

  /// Replaces each value by its largest on any rank. Among several ranks NaN counts as infinite.
  void maximise(double* values, std::size_t count) const;
  void add(double* values, std::size_t count) const;

  double largest(double value) const {
    maximise(&value, 1);
    return value;
  }
  double least(double value) const { return -largest(-value); }
  bool any(bool holds) const { return largest(holds ? 1 : 0) > 0; }
  double sum(double value) const {
    add(&value, 1);
    return value;
  }
  Vector3 sum(Vector3 vector) const {
    add(vector.data(), 3);
    return vector;
  }
  std::vector<Vector3> sums(std::vector<Vector3> vectors) const {
    add(reinterpret_cast<double*>(vectors.data()), 3 * vectors.size());
    return vectors;
  }
  Box around(const Box& own) const;
  /// The lowest `label` among the ranks that have the least `value`, and that value.
  std::pair<double, double> leastWith(double value, double label) const;
  /// The value at `index` if those of all ranks were sorted. It reorders `values`.
  double sortedAt(std::vector<double>& values, std::size_t index) const;

  /// The lists of all ranks, one after another.
  template <class T>
  std::vector<T> gather(std::vector<T> own) const {
    static_assert(std::is_trivially_destructible_v<T>);
    if (areSeveral()) {
      const char* bytes = reinterpret_cast<const char*>(own.data());
      const std::vector<char> all = gatherBytes({bytes, bytes + own.size() * sizeof(T)});
      const T* first = reinterpret_cast<const T*>(all.data());
      return std::vector<T>(first, first + all.size() / sizeof(T));
    }
    return own;
  }
  /// The value that the first rank has.
  template <class T>
  T fromFirst(const T& own) const {
    return gather(std::vector<T>(isFirst() ? 1 : 0, own)).at(0);
  }
  /// Each distinct text of any rank, once.
  std::vector<std::string> gatherTexts(const std::vector<std::string>& own) const;

  /// Sends buffers to any ranks, this one included, and returns those that came.
  Mailbox exchange(Mailbox mailbox) const;
  /// The same, faster, where each rank that is written to also writes back.
  Mailbox swap(Mailbox mailbox) const;

 private:
  struct Line;
  std::vector<char> gatherBytes(const std::vector<char>& own) const;
  Mailbox deliver(Mailbox mailbox, bool isMutual) const;
  void agree(double* values = nullptr, std::size_t count = 0) const;

  std::shared_ptr<Line> line_;
  int count_ = 1;
  int rank_ = 0;
};

}  // namespace pm
