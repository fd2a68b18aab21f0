#pragma once

#include <thrust/copy.h>
#include <thrust/execution_policy.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/scan.h>
#include <thrust/sort.h>
#include <thrust/system_error.h>
#include <thrust/unique.h>

#include <list>

#include "Core/Backends/Cuda/DeviceArray.h"

namespace pm::PM_THREAD_LANES {

/// Thrust's own allocator would ask the driver each time, which is slow, and throw from a
/// destructor after a fault, which ends the process.
class Scratch {
 public:
  using value_type = char;

  char* allocate(std::ptrdiff_t count) {
    if (free_.empty()) {
      free_.emplace_back();
    }
    free_.front().makeRoom(count);
    lent_.splice(lent_.begin(), free_, free_.begin());
    return lent_.front().raw();
  }
  void deallocate(const char* memory, std::size_t /*count*/) noexcept {
    free_.splice(free_.begin(), lent_, std::find_if(lent_.begin(), lent_.end(), [&](auto& array) {
                   return array.raw() == memory;
                 }));
  }

 private:
  std::list<DeviceArray<char>> free_, lent_;
};

/// Sorts and scans, by Thrust.
class Algorithms {
 public:
  /// Turns the lengths of lists, with a spare entry at the end, into their starts. Returns the
  /// total.
  int sumCounts(DeviceArray<int>& counts) {
    run("Scans", [&](auto policy) {
      thrust::exclusive_scan(policy, counts.raw(), counts.end(), counts.raw());
    });
    return counts.at(counts.size() - 1);
  }

  /// Lists the numbers under `count` that pass the test.
  template <class Test>
  void select(int count, const Test& test, DeviceArray<int>& chosen) {
    chosen.makeRoom(count);
    const thrust::counting_iterator<int> first(0);
    run("Scans", [&](auto policy) {
      chosen.resize(thrust::copy_if(policy, first, first + count, chosen.raw(), test) -
                    chosen.raw());
    });
  }

  template <class Key>
  void sort(DeviceArray<Key>& keys) {
    run("Sorts", [&](auto policy) { thrust::stable_sort(policy, keys.raw(), keys.end()); });
  }

  /// Leaves one of each.
  template <class Key>
  void sortDistinct(DeviceArray<Key>& keys) {
    sort(keys);
    run("Scans", [&](auto policy) {
      keys.resize(thrust::unique(policy, keys.raw(), keys.end()) - keys.raw());
    });
  }

  /// Equal keys keep their order.
  template <class Key>
  void sortByKey(DeviceArray<Key>& keys, DeviceArray<int>& values) {
    run("Sorts", [&](auto policy) {
      thrust::stable_sort_by_key(policy, keys.raw(), keys.end(), values.raw());
    });
  }

 private:
  template <class Work>
  void run(const char* name, const Work& work) {
    try {
      timed(name, [&] { work(thrust::device(scratch_)); });
    } catch (const thrust::system_error& error) {
      reportFault(error.what());
    }
  }

  Scratch scratch_;
};

/// The place in a rising list of the first that is not under `value`.
template <class T>
PM_PORTABLE int firstFrom(const T* list, int count, const T& value) {
  int low = 0;
  for (int high = count; low < high;) {
    const int middle = (low + high) / 2;
    if (list[middle] < value) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low;
}

/// The place of `value` in a rising list, or −1.
template <class T>
PM_PORTABLE int placeIn(const T* list, int count, const T& value) {
  const int place = firstFrom(list, count, value);
  return place < count && list[place] == value ? place : -1;
}

}  // namespace pm::PM_THREAD_LANES
