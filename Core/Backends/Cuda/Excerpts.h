#pragma once

#include "Core/Backends/Cuda/DeviceArray.h"

namespace pm::PM_THREAD_LANES {

template <class T>
struct GatherThread {
  const int* order;
  const T* from;
  T* to;
  PM_PORTABLE void operator()(int index) const { to[index] = from[order[index]]; }
};

template <class T>
struct ScatterThread {
  const int* order;
  const T* from;
  T* to;
  PM_PORTABLE void operator()(int index) const { to[order[index]] = from[index]; }
};

/// Copies some items between an array on the device and its twin on the host.
template <class T>
class Excerpts {
 public:
  void download(const std::vector<int>& indices, DeviceArray<T>& from, std::vector<T>& to) {
    indices_.load(indices);
    items_.makeRoom(indices.size());
    launchThreads(items_.count(), GatherThread<T>{indices_.raw(), from.raw(), items_.raw()});
    const std::vector<T> items = items_.onHost();
    for (std::size_t i = 0; i < indices.size(); ++i) {
      to[indices[i]] = items[i];
    }
  }

  /// The device's array grows to the size of the host's.
  void upload(const std::vector<int>& indices, const std::vector<T>& from, DeviceArray<T>& to) {
    std::vector<T> items(indices.size());
    std::transform(indices.begin(), indices.end(), items.begin(), [&](int i) { return from[i]; });
    indices_.load(indices);
    items_.load(items);
    to.extend(from.size());
    launchThreads(items_.count(), ScatterThread<T>{indices_.raw(), items_.raw(), to.raw()});
  }

 private:
  DeviceArray<int> indices_;
  DeviceArray<T> items_;
};

}  // namespace pm::PM_THREAD_LANES
