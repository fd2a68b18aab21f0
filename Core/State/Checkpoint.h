#pragma once

#include <algorithm>
#include <stdexcept>
#include <type_traits>
#include <vector>

#include "Core/Platform/HugePages.h"

namespace pm {

/// A simulation's changing state as bytes, valid for any of the same model and settings. Users
/// store them: a change to what is archived needs a new format version, and a migration.
using Checkpoint = std::vector<std::vector<char>>;

/// A checkpoint's sizes are not those of the run that reads it.
class Misfit : public std::length_error {
 public:
  Misfit() : std::length_error("The checkpoint does not fit this run.") {}
};

/// Copies values into a checkpoint or out of it, so that one list of members serves both ways.
class Archive {
 public:
  static Archive writing(Checkpoint& checkpoint) { return {&checkpoint, nullptr}; }
  static Archive reading(const Checkpoint& checkpoint) { return {nullptr, &checkpoint}; }

  bool isReading() const { return source_ != nullptr; }
  bool hasMore() const { return next_ < source_->size(); }

  /// For a condition on what has been read.
  void require(bool holds) const {
    if (isReading() && !holds) {
      throw Misfit();
    }
  }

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
      require(hasMore());
      values.resize((*source_)[next_].size() / sizeof(T));
    }
    copy(values.data(), values.size());
  }

  template <class T>
  void nested(std::vector<std::vector<T>>& lists) {
    std::size_t count = lists.size();
    (*this)(count);
    require(!isReading() || count <= source_->size() - next_);
    lists.resize(count);
    for (std::vector<T>& list : lists) {
      (*this)(list);
    }
  }

  /// These two are for values whose count never changes.
  template <class Values>
  void fixed(Values& values) {
    copy(values.data(), values.size());
  }

  template <class T>
  void copy(T* values, std::size_t count) {
    static_assert(std::is_trivially_destructible_v<T>);
    char* bytes = reinterpret_cast<char*>(values);
    if (isReading()) {
      require(hasMore() && (*source_)[next_].size() == count * sizeof(T));
      const std::vector<char>& entry = (*source_)[next_++];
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
