#pragma once

#include "Core/Backends/Cuda/GridThreads.h"

// The blocks and particles that the host takes a part of the step for; see mpm::HostedPlaces.
namespace pm::PM_THREAD_LANES {

struct HostedView {
  const int* numbers;
  Quad* layers[mpm::layerCount];  ///< Null for one that the host lacks.

  PM_PORTABLE int inGrid(int node) const {
    return numbers[node / blockNodes] * blockNodes + node % blockNodes;
  }
};

struct MarkThread {
  const int* numbers;
  bool* marks;
  PM_PORTABLE void operator()(int index) const { marks[numbers[index]] = true; }
};

/// As GridStep::addUp.
template <int D>
struct HostedSumThread {
  NodeSums<D> sums;
  HostedView hosted;

  PM_PORTABLE void operator()(int own) const {
    const int node = hosted.inGrid(own);
    const Vec<Floats, 4> motion = sums.motionAt(node);
    for (int layer = 0; layer < mpm::layerCount; ++layer) {
      if (hosted.layers[layer] != nullptr) {
        hosted.layers[layer][own] =
            quadOf(layer == mpm::Motion     ? motion
                   : layer == mpm::Shape    ? sums.shapeAt(node)
                   : mpm::holdsMeans(layer) ? sums.meansAt(layer, node, motion[3])
                                            : sums.sumAt(layer, node));
      }
    }
  }
};

struct HostedMeansThread {
  PointView view;
  HostedView hosted;

  PM_PORTABLE void operator()(int own) const {
    for (int layer = 0; mpm::holdsMeans(layer); ++layer) {
      if (hosted.layers[layer] != nullptr) {
        view.means[layer][hosted.inGrid(own)] = hosted.layers[layer][own];
      }
    }
  }
};

struct PlaceThread {
  float* const* rows;
  const int* slots;
  int count;
  float* places;
  PM_PORTABLE void operator()(int index) const {
    places[index] = rows[index / count][slots[index % count]];
  }
};

template <int D>
class HostedBlocks {
 public:
  /// By block; null if none is hosted.
  const bool* marks() { return numbers_.empty() ? nullptr : marks_.raw(); }

  void choose(const std::vector<int>& numbers, int blockCount, mpm::Layers layers) {
    numbers_.load(numbers);
    marks_.assign(numbers.empty() ? 0 : blockCount, false);
    launchThreads(numbers_.count(), MarkThread{numbers_.raw(), marks_.raw()});
    for (int layer = 0; layer < mpm::layerCount; ++layer) {
      layers_[layer].makeRoom(layers[layer] || layer == mpm::Shape ? nodeCount() : 0);
    }
  }

  void addUp(const NodeSums<D>& sums) {
    launchThreads(nodeCount(), HostedSumThread<D>{sums, view()});
  }

  void download(float* const* layers) const {
    for (int layer = 0; layer < mpm::layerCount; ++layer) {
      layers_[layer].copyTo(reinterpret_cast<Quad*>(layers[layer]));
    }
  }

  void upload(const float* const* layers, const PointView& grid) {
    for (int layer = 0; mpm::holdsMeans(layer); ++layer) {
      layers_[layer].load(reinterpret_cast<const Quad*>(layers[layer]), layers_[layer].size());
    }
    launchThreads(nodeCount(), HostedMeansThread{grid, view()});
  }

  DeviceArray<int>& slots() { return slots_; }

  std::vector<float> places(const PointView& view) {
    places_.makeRoom(slots_.size() * view.layout.velocityRow());
    launchThreads(places_.count(),
                  PlaceThread{view.rows, slots_.raw(), slots_.count(), places_.raw()});
    return places_.onHost();
  }

 private:
  int nodeCount() const { return numbers_.count() * blockNodes; }
  HostedView view() {
    HostedView all{numbers_.raw(), {}};
    for (int layer = 0; layer < mpm::layerCount; ++layer) {
      all.layers[layer] = layers_[layer].empty() ? nullptr : layers_[layer].raw();
    }
    return all;
  }

  DeviceArray<int> numbers_, slots_;
  DeviceArray<bool> marks_;
  DeviceArray<Quad> layers_[mpm::layerCount];
  DeviceArray<float> places_;
};

}  // namespace pm::PM_THREAD_LANES
