// The order and the shape of a Cholesky's factors.
#include <utility>

#include "Core/Implicit/Cholesky.h"

namespace pm::statics {
namespace {

// Each turn's children, and then the turn itself.
std::vector<int> postorderOf(const std::vector<int>& parents) {
  const int count = static_cast<int>(parents.size());
  std::vector<int> sizes(count, 1);
  for (int turn = 0; turn < count; ++turn) {
    if (parents[turn] >= 0) {
      sizes[parents[turn]] += sizes[turn];
    }
  }
  std::vector<int> places(count);
  std::vector<int> nextFree(count);
  int nextRoot = count - 1;
  for (int turn = count - 1; turn >= 0; --turn) {
    int& next = parents[turn] >= 0 ? nextFree[parents[turn]] : nextRoot;
    places[turn] = std::exchange(next, next - sizes[turn]);
    nextFree[turn] = places[turn] - 1;
  }
  return places;
}

}  // namespace

void Cholesky::analyse(const std::vector<int>& starts, const std::vector<int>& columns,
                       int blockSize) {
  // Dissection takes as long as about this many operations.
  const double worthDissecting = 2e4 * static_cast<double>(columns.size());
  pattern_ = {starts, columns};
  size_ = blockSize;
  isReusable_ = false;
  const std::vector<int> byDegree = minimumDegreeOrder(pattern_);
  findSupernodes(takeOrder(byDegree));
  if (const double before = operations_; before > worthDissecting && !positions_.empty()) {
    findSupernodes(takeOrder(dissectionOrder(pattern_, positions_)));
    if (operations_ > before) {
      findSupernodes(takeOrder(byDegree));
    }
  }
}

// Regroups it by subtrees. Returns the parent of each turn, or −1.
std::vector<int> Cholesky::takeOrder(const std::vector<int>& rough) {
  const int count = static_cast<int>(rough.size());
  turns_.resize(count);
  for (int turn = 0; turn < count; ++turn) {
    turns_[rough[turn]] = turn;
  }
  std::vector<int> parents(count, -1);
  std::vector<int> ancestors(count, -1);
  for (int turn = 0; turn < count; ++turn) {
    for (int entry = pattern_.starts[rough[turn]]; entry < pattern_.starts[rough[turn] + 1];
         ++entry) {
      for (int other = turns_[pattern_.columns[entry]]; other >= 0 && other < turn;) {
        parents[other] = ancestors[other] < 0 ? turn : parents[other];
        other = std::exchange(ancestors[other], turn);
      }
    }
  }
  const std::vector<int> places = postorderOf(parents);
  std::vector<int> sorted(count);
  order_.resize(count);
  for (int turn = 0; turn < count; ++turn) {
    order_[places[turn]] = rough[turn];
    turns_[rough[turn]] = places[turn];
    sorted[places[turn]] = parents[turn] < 0 ? -1 : places[parents[turn]];
  }
  return sorted;
}

void Cholesky::findSupernodes(const std::vector<int>& parents) {
  // A column joins the one before it while that stores few more zeros.
  constexpr double mostZeros = 0.1;
  constexpr int fewColumns = 4;
  const int count = static_cast<int>(parents.size());
  all_.clear();
  std::vector<std::vector<int>> children(count);
  std::vector<int> marks(count, -1);
  double zeros = 0;
  for (int turn = 0; turn < count; ++turn) {
    std::vector<int> below;
    const auto include = [&](int row) {
      if (row > turn && std::exchange(marks[row], turn) != turn) {
        below.push_back(row);
      }
    };
    for (const int child : children[turn]) {
      std::for_each(all_[child].below.begin(), all_[child].below.end(), include);
    }
    for (int entry = pattern_.starts[order_[turn]]; entry < pattern_.starts[order_[turn] + 1];
         ++entry) {
      include(turns_[pattern_.columns[entry]]);
    }
    const auto rows = static_cast<double>(below.size() + 1);
    bool joins = turn > 0 && parents[turn - 1] == turn;
    if (joins) {
      const int width = all_.back().count;
      zeros += width * (rows - static_cast<double>(all_.back().below.size()));
      joins = width < fewColumns || zeros <= mostZeros * width * (rows + width / 2.0);
    }
    if (joins) {
      children[turn].pop_back();
    } else {
      all_.emplace_back().first = turn;
      zeros = 0;
    }
    Supernode& node = all_.back();
    ++node.count;
    node.below = std::move(below);
    node.children.insert(node.children.end(), children[turn].begin(), children[turn].end());
    if (parents[turn] >= 0) {
      children[parents[turn]].push_back(static_cast<int>(all_.size()) - 1);
    }
  }

  bytes_ = operations_ = 0;
  for (int index = 0; index < static_cast<int>(all_.size()); ++index) {
    Supernode& node = all_[index];
    std::sort(node.below.begin(), node.below.end());
    const double width = size_ * node.count;
    const double height = size_ * static_cast<double>(node.below.size());
    bytes_ += sizeof(double) * width * (width + height);
    operations_ += node.operations = width * (width * width / 3 + height * (width + height));
    node.firstDescendant = index;
    node.updateSize = static_cast<Eigen::Index>(height * height);
    std::sort(node.children.begin(), node.children.end());
    Eigen::Index waiting = 0;
    for (const int child : node.children) {
      node.stackSize = std::max(node.stackSize, waiting + all_[child].stackSize);
      waiting += all_[child].updateSize;
      node.operations += all_[child].operations;
      node.firstDescendant = std::min(node.firstDescendant, all_[child].firstDescendant);
    }
    node.stackSize = std::max(node.stackSize, waiting + node.updateSize);
  }
  for (auto node = all_.rbegin(); node != all_.rend(); ++node) {
    for (const int child : node->children) {
      all_[child].isAtOddDepth = !node->isAtOddDepth;
    }
  }
}

}  // namespace pm::statics
