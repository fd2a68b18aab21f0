// The order and the shape of a Cholesky's factors.
#include <Eigen/OrderingMethods>
#include <Eigen/SparseCore>
#include <utility>

#include "Core/Implicit/Cholesky.h"

namespace pm::statics {
namespace {

std::vector<int> minimumDegreeOrder(const std::vector<int>& starts,
                                    const std::vector<int>& columns) {
  const auto count = static_cast<Eigen::Index>(starts.size() - 1);
  const std::vector<float> ones(columns.size(), 1);
  Eigen::SparseMatrix<float> pattern = Eigen::Map<const Eigen::SparseMatrix<float>>(
      count, count, starts.back(), starts.data(), columns.data(), ones.data());
  Eigen::PermutationMatrix<Eigen::Dynamic> order;
  Eigen::AMDOrdering<int>()(pattern.selfadjointView<Eigen::Lower>(), order);
  return {order.indices().begin(), order.indices().end()};
}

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
  starts_ = starts;
  columns_ = columns;
  size_ = blockSize;
  isReusable_ = false;
  findSupernodes(orderForElimination());
}

// Returns the parent of each turn, or −1.
std::vector<int> Cholesky::orderForElimination() {
  const std::vector<int> rough = minimumDegreeOrder(starts_, columns_);
  const int count = static_cast<int>(rough.size());
  turns_.resize(count);
  for (int turn = 0; turn < count; ++turn) {
    turns_[rough[turn]] = turn;
  }
  std::vector<int> parents(count, -1);
  std::vector<int> ancestors(count, -1);
  for (int turn = 0; turn < count; ++turn) {
    for (int entry = starts_[rough[turn]]; entry < starts_[rough[turn] + 1]; ++entry) {
      for (int other = turns_[columns_[entry]]; other >= 0 && other < turn;) {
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
    for (int entry = starts_[order_[turn]]; entry < starts_[order_[turn] + 1]; ++entry) {
      include(turns_[columns_[entry]]);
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
    for (const int child : node.children) {
      node.operations += all_[child].operations;
      node.firstDescendant = std::min(node.firstDescendant, all_[child].firstDescendant);
    }
  }
}

}  // namespace pm::statics
