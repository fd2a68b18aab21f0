#pragma once

#include <algorithm>
#include <stdexcept>
#include <type_traits>
#include <vector>

#include "Core/Numerics/HugePages.h"

namespace pm {

/// A simulation's changing state as bytes, valid for any of the same model and settings. Users
/// store them: a change to what is archived needs a new format version, and a migration.
using Checkpoint = std::vector<std::vector<char>>;

/// Copies values into a checkpoint or out of it, so that one list of members serves both ways.
class Archive {
 public:
  static Archive writing(Checkpoint& checkpoint) { return {&checkpoint, nullptr}; }
  static Archive reading(const Checkpoint& checkpoint) { return {nullptr, &checkpoint}; }

  bool isReading() const { return source_ != nullptr; }
  bool hasMore() const { return next_ < source_->size(); }

  template <class T>
  T read() {
    T value{};
    (*this)(value);
    return value;
  }

  template <class T>
  void operator()(T& value) {
    copy(&value, 1);
  }

  template <class T, class Allocator>
  void operator()(std::vector<T, Allocator>& values) {
    if (isReading()) {
      values.resize(source_->at(next_).size() / sizeof(T));
    }
    copy(values.data(), values.size());
  }

  template <class T>
  void nested(std::vector<std::vector<T>>& lists) {
    std::size_t count = lists.size();
    (*this)(count);
    lists.resize(count);
    for (std::vector<T>& list : lists) {
      (*this)(list);
    }
  }

  /// For values whose count never changes.
  template <class T>
  void copy(T* values, std::size_t count) {
    static_assert(std::is_trivially_destructible_v<T>);
    char* bytes = reinterpret_cast<char*>(values);
    if (isReading()) {
      const std::vector<char>& entry = source_->at(next_++);
      if (entry.size() != count * sizeof(T)) {
        throw std::length_error("The checkpoint does not fit this run.");
      }
      std::copy(entry.begin(), entry.end(), bytes);
    } else {
      std::vector<char>& entry = target_->emplace_back();
      reserveLarge(entry, count * sizeof(T));
      entry.assign(bytes, bytes + count * sizeof(T));
    }
  }

 private:
  Archive(Checkpoint* target, const Checkpoint* source) : target_(target), source_(source) {}

  Checkpoint* target_;
  const Checkpoint* source_;
  std::size_t next_ = 0;
};

}  // namespace pm
