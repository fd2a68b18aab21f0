#pragma once

#include <algorithm>
#include <memory>
#include <numeric>
#include <utility>

#include "Core/Backends/Cuda/Launch.h"
#include "Core/Platform/HugePages.h"
#include "Core/Platform/Portable.h"

namespace pm::PM_THREAD_LANES {

template <class T>
struct FillThread {
  T* values;
  T value;
  PM_PORTABLE void operator()(int index) const { values[index] = value; }
};

/// Plain data in the device's memory. Freeing it never throws.
template <class T>
class DeviceArray {
 public:
  std::size_t size() const { return size_; }
  int count() const { return static_cast<int>(size_); }
  bool empty() const { return size_ == 0; }
  T* raw() { return memory_.get(); }
  T* end() { return raw() + size_; }

  /// What it held is lost.
  void makeRoom(std::size_t count) {
    size_ = 0;
    extend(count);
  }
  /// What it gains is not set.
  void extend(std::size_t count) {
    if (count > capacity_) {
      // Lists that have grown once will grow again.
      const std::size_t capacity = count + (capacity_ > 0 ? count / 8 : 0);
      std::unique_ptr<T, Release> larger(static_cast<T*>(allocateBytes(capacity * sizeof(T))));
      copy(larger.get(), raw(), size_);
      memory_ = std::move(larger);
      capacity_ = capacity;
    }
    size_ = count;
  }
  void resize(std::size_t count, const T& value = T()) {
    const std::size_t known = std::min(size_, count);
    extend(count);
    launchThreads(static_cast<int>(count - known), FillThread<T>{raw() + known, value});
  }
  void assign(std::size_t count, const T& value) {
    size_ = 0;
    resize(count, value);
  }
  void swap(DeviceArray& other) noexcept { std::swap(*this, other); }

  void load(const T* values, std::size_t count) {
    makeRoom(count);
    copy(raw(), values, count);
  }
  void load(const std::vector<T>& values) { load(values.data(), values.size()); }
  void load(const DeviceArray& other) { load(other.memory_.get(), other.size_); }
  void copyTo(T* values) const { copy(values, memory_.get(), size_); }
  std::vector<T> onHost() const { return firstOnHost(size_); }
  std::vector<T> firstOnHost(std::size_t count) const {
    std::vector<T> values = largeVector<T>(count);
    copy(values.data(), memory_.get(), count);
    return values;
  }
  /// These two take the parts one after another.
  void loadParts(const std::vector<std::vector<T>>& parts) {
    makeRoom(std::transform_reduce(parts.begin(), parts.end(), std::size_t{0}, std::plus(),
                                   [](auto& part) { return part.size(); }));
    T* next = raw();
    for (const std::vector<T>& part : parts) {
      copy(std::exchange(next, next + part.size()), part.data(), part.size());
    }
  }
  void copyToParts(std::vector<std::vector<T>>& parts) const {
    const T* next = memory_.get();
    for (std::vector<T>& part : parts) {
      copy(part.data(), std::exchange(next, next + part.size()), part.size());
    }
  }
  T at(std::size_t index) const {
    T value;
    copy(&value, memory_.get() + index, 1);
    return value;
  }

 private:
  struct Release {
    void operator()(T* memory) const noexcept { releaseBytes(memory); }
  };

  static void copy(T* to, const T* from, std::size_t count) {
    if (count > 0) {
      timed("Copies", [&] { copyBytes(to, from, count * sizeof(T)); });
    }
  }

  std::unique_ptr<T, Release> memory_;
  std::size_t size_ = 0;
  std::size_t capacity_ = 0;
};

}  // namespace pm::PM_THREAD_LANES
