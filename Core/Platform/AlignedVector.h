#pragma once

#include <hwy/aligned_allocator.h>

#include <new>
#include <vector>

#include <algorithm>
#include "Core/Platform/HugePages.h"

namespace pm {

/// Highway's allocator aligns to a cache line, and staggers arrays so that those streamed side by
/// side do not fall into one cache set.
template <class T>
struct AlignedAllocator {
  using value_type = T;

  AlignedAllocator() = default;
  template <class Other>
  AlignedAllocator(const AlignedAllocator<Other>& /*other*/) {}

  T* allocate(std::size_t count) {
    void* memory = hwy::AllocateAlignedBytes(count * sizeof(T), nullptr, nullptr);
    if (memory == nullptr) {
      throw std::bad_alloc();
    }
    preferHugePages(memory, count * sizeof(T));
    return static_cast<T*>(memory);
  }
  void deallocate(T* memory, std::size_t /*count*/) {
    hwy::FreeAlignedBytes(memory, nullptr, nullptr);
  }
  bool operator==(const AlignedAllocator& /*other*/) const { return true; }
  bool operator!=(const AlignedAllocator& /*other*/) const { return false; }
};

template <class T>
using AlignedVector = std::vector<T, AlignedAllocator<T>>;

/// A vector that grows by itself doubles.
template <class List>
void reserveTightly(List& list, std::size_t size) {
  if (size > list.capacity()) {
    list.reserve(size + size / 16);
  }
}

template <class List, class... Value>
void growTightly(List& list, std::size_t size, const Value&... value) {
  reserveTightly(list, size);
  list.resize(std::max(size, list.size()), value...);
}

}  // namespace pm
