#include "Core/Implicit/Sweeps.h"

#include <numeric>

#include "Core/Platform/Threads.h"

namespace pm::statics {
namespace {

constexpr std::ptrdiff_t mostJointsInTile = 1024;
constexpr int leastEntriesForThread = 1000;

using Range = std::array<std::ptrdiff_t, 2>;

// Halves the joints across their longest extent, again and again, and returns the tiles.
std::vector<Range> bisect(std::vector<int>& order, const Points& positions) {
  std::vector<Range> tiles;
  for (std::vector<Range> open = {{0, static_cast<std::ptrdiff_t>(order.size())}}; !open.empty();) {
    const auto [first, end] = open.back();
    open.pop_back();
    if (end - first <= mostJointsInTile && (tiles.empty() || tiles.back()[1] <= first)) {
      tiles.push_back({first, end});
    }
    Box bounds;
    std::for_each(&order[first], &order[first] + (end - first),
                  [&](int joint) { bounds.extend(positions[joint]); });
    int axis = 0;
    bounds.sizes().maxCoeff(&axis);
    const auto isBefore = [&](int a, int b) {
      return std::pair(positions[a][axis], a) < std::pair(positions[b][axis], b);
    };
    const auto at = [&](std::ptrdiff_t index) { return order.begin() + index; };
    if (const std::ptrdiff_t middle = (first + end) / 2; end - first > 32) {
      std::nth_element(at(first), at(middle), at(end), isBefore);
      open.insert(open.end(), {{middle, end}, {first, middle}});
    } else {
      std::sort(at(first), at(end), isBefore);
    }
  }
  return tiles;
}

}  // namespace

std::vector<int> tiledOrder(const Structure& structure, const std::vector<int>& joints,
                            const Points& positions) {
  std::vector<int> order(positions.size());
  std::iota(order.begin(), order.end(), 0);
  if (order.size() <= 4 * mostJointsInTile) {
    return order;
  }
  const std::vector<Range> tiles = bisect(order, positions);
  std::vector<int> tileOfJoint(order.size());
  for (std::size_t tile = 0; tile < tiles.size(); ++tile) {
    for (std::ptrdiff_t i = tiles[tile][0]; i < tiles[tile][1]; ++i) {
      tileOfJoint[order[i]] = static_cast<int>(tile);
    }
  }
  std::vector<std::vector<int>> earlierNeighbours(tiles.size());
  std::vector<int> met;
  for (int element = 0; element < structure.elementCount(); ++element) {
    structure.listNodes(element, met);
    for (int& node : met) {
      node = tileOfJoint[joints[node]];
    }
    met.erase(std::unique(met.begin(), met.end()), met.end());
    for (const int tile : met) {
      std::vector<int>& known = earlierNeighbours[tile];
      for (const int other : met) {
        if (other < tile && std::find(known.begin(), known.end(), other) == known.end()) {
          known.push_back(other);
        }
      }
    }
  }
  std::vector<int> colours(tiles.size());
  for (std::size_t tile = 0; tile < tiles.size(); ++tile) {
    const std::vector<int>& near = earlierNeighbours[tile];
    while (std::any_of(near.begin(), near.end(),
                       [&](int other) { return colours[other] == colours[tile]; })) {
      ++colours[tile];
    }
  }
  std::stable_sort(order.begin(), order.end(),
                   [&](int a, int b) { return colours[tileOfJoint[a]] < colours[tileOfJoint[b]]; });
  return order;
}

// A run ends before a row that is coupled to none of it.
Sweeps::Sweeps(const std::vector<int>& starts, const std::vector<int>& columns) {
  const int rows = static_cast<int>(starts.size()) - 1;
  std::vector<int> stageOfRow(rows);
  for (int first = 0, end = 0; first < rows; first = end) {
    int stage = 0;
    for (; end < rows; ++end) {
      const auto row = columns.begin() + starts[end];
      const auto inRun = std::lower_bound(row, columns.begin() + starts[end + 1], first);
      if (end > first && *inRun >= end) {
        break;
      }
      std::for_each(row, inRun, [&](int other) { stage = std::max(stage, stageOfRow[other] + 1); });
    }
    std::fill(stageOfRow.begin() + first, stageOfRow.begin() + end, stage);
    stages_.resize(std::max<std::size_t>(stages_.size(), stage + 1));
    stages_[stage].runs.push_back({first, end});
    stages_[stage].entries += starts[end] - starts[first];
  }
}

void Sweeps::Stage::take(int threads, const Visit& visit) const {
  parallelFor(static_cast<int>(runs.size()), std::min(threads, entries / leastEntriesForThread),
              [&](int run) { visit(runs[run][0], runs[run][1]); });
}

void Sweeps::forward(int threads, const Visit& visit) const {
  std::for_each(stages_.begin(), stages_.end(), [&](auto& stage) { stage.take(threads, visit); });
}

void Sweeps::backward(int threads, const Visit& visit) const {
  std::for_each(stages_.rbegin(), stages_.rend(), [&](auto& stage) { stage.take(threads, visit); });
}

}  // namespace pm::statics
