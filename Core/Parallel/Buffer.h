#pragma once

#include <cstring>
#include <map>
#include <stdexcept>
#include <type_traits>
#include <vector>

namespace pm {

/// Plain values on their way to another rank, which takes them out in the order they were put in.
class Buffer {
 public:
  template <class T>
  void put(const T* values, std::size_t count) {
    static_assert(std::is_trivially_destructible_v<T>);
    const char* first = reinterpret_cast<const char*>(values);
    bytes.insert(bytes.end(), first, first + count * sizeof(T));
  }
  template <class T>
  void put(const T& value) {
    put(&value, 1);
  }
  template <class T>
  void putList(const std::vector<T>& values) {
    put(values.size());
    put(values.data(), values.size());
  }

  template <class T>
  void take(T* values, std::size_t count) {
    requireLeft<T>(count);
    if (count > 0) {
      std::memcpy(static_cast<void*>(values), &bytes[taken_], count * sizeof(T));
      taken_ += count * sizeof(T);
    }
  }
  template <class T>
  T take() {
    T value;
    take(&value, 1);
    return value;
  }
  /// The number of items that follow, each at least as large as a T.
  template <class T>
  std::size_t takeCount() {
    const auto count = take<std::size_t>();
    requireLeft<T>(count);
    return count;
  }

  template <class T>
  std::vector<T> takeList() {
    std::vector<T> values(takeCount<T>());
    take(values.data(), values.size());
    return values;
  }
  /// Throws unless that many are still to be taken.
  template <class T>
  void requireLeft(std::size_t count) const {
    if (count > (bytes.size() - taken_) / sizeof(T)) {
      throw std::length_error(
          "A message from another rank is too short. Run the same build on all ranks.");
    }
  }

  bool hasMore() const { return taken_ < bytes.size(); }

  std::vector<char> bytes;

 private:
  std::size_t taken_ = 0;
};

/// Buffers by the rank that they go to, or came from.
using Mailbox = std::map<int, Buffer>;

}  // namespace pm
