#include "Core/Implicit/Cholesky.h"

#include <atomic>
#include <utility>

#include "Core/Platform/HugePages.h"
#include "Core/Platform/Interruption.h"
#include "Core/Stepping/KernelSet.h"

namespace pm::statics {
namespace {

// Each entry takes its terms in one order, however the columns are shared out.
void subtractInParts(const LowerProduct& whole, int threads) {
  constexpr int width = 192;
  const auto subtract = fastestKernelSet().subtract;
  const auto subtractPart = [&](int part) {
    const int first = part * width;
    subtract({whole.c + first * (whole.strideOfC + 1), whole.a + first, whole.b + first,
              whole.strideOfC, whole.stride, whole.rows - first,
              std::min(width, whole.columns - first), whole.depth});
  };
  if (whole.columns <= width) {
    subtractPart(0);
  } else {
    parallelFor((whole.columns + width - 1) / width, threads, subtractPart);
  }
}

// Columns `first` to before `end`, which the earlier ones have updated. No pivot may be `least`.
// NOLINTNEXTLINE(misc-no-recursion)
bool factorColumns(Eigen::MatrixXd& panel, int first, int end, const Eigen::VectorXd& least,
                   int threads) {
  constexpr int narrow = 8;
  const int rows = static_cast<int>(panel.rows());
  if (end - first > narrow) {
    const int middle = first + (end - first + narrow) / (2 * narrow) * narrow;
    if (!factorColumns(panel, first, middle, least, threads)) {
      return false;
    }
    subtractInParts({&panel(middle, middle), &panel(middle, first), &panel(middle, first), rows,
                     rows, rows - middle, end - middle, middle - first},
                    threads);
    return factorColumns(panel, middle, end, least, threads);
  }
  for (int j = first; j < end; ++j) {
    auto column = panel.col(j).tail(rows - j);
    for (int k = first; k < j; ++k) {
      column -= panel(j, k) * panel.col(k).tail(rows - j);
    }
    if (!(column[0] > least[j])) {
      return false;
    }
    column *= 1 / std::sqrt(column[0]);
  }
  return true;
}

PanelSolve solveWith(const Eigen::MatrixXd& panel, Eigen::Map<Eigen::MatrixXd>& vectors) {
  return {panel.data(), vectors.data(), panel.rows(), static_cast<int>(panel.cols()),
          static_cast<int>(vectors.cols())};
}

}  // namespace

int Cholesky::iterationsWorthTrying() const {
  // A solve reads each byte twice, and factoring does about this many operations in that time.
  constexpr double operationsForByte = 8;
  return isReusable_ ? std::min(static_cast<int>(operations_ / bytes_ / operationsForByte) + 4, 60)
                     : 0;
}

void Cholesky::gatherFront(Supernode& node, const double* blocks) {
  const int end = node.first + node.count;
  for (int turn = node.first; turn < end; ++turn) {
    for (int entry = pattern_.starts[order_[turn]]; entry < pattern_.starts[order_[turn] + 1];
         ++entry) {
      const int other = turns_[pattern_.columns[entry]];
      if (other < turn) {
        continue;
      }
      const Eigen::Index row =
          other < end
              ? other - node.first
              : node.count + (std::lower_bound(node.below.begin(), node.below.end(), other) -
                              node.below.begin());
      const double* block = blocks + std::ptrdiff_t{entry} * size_ * size_;
      for (int j = 0; j < size_; ++j) {
        for (int i = 0; i < size_; ++i) {
          node.panel(size_ * row + i, size_ * (turn - node.first) + j) = block[size_ * i + j];
        }
      }
    }
  }
}

void Cholesky::UpdateStack::reset(Eigen::Index size) {
  if (memory.size() < size) {
    memory = largeMatrix<Eigen::VectorXd>(size, 1);
  }
  used = {};
}

double* Cholesky::UpdateStack::push(const Supernode& node) {
  return memory.data() + (node.isAtOddDepth ? memory.size() - (used[1] += node.updateSize)
                                            : std::exchange(used[0], used[0] + node.updateSize));
}

void Cholesky::addUpdate(const Supernode& child, Supernode& node, double* update) const {
  // Rows that follow each other in both.
  struct Stretch {
    Eigen::Index from;
    Eigen::Index to;
    Eigen::Index count;
  };
  const Eigen::Index width = node.panel.cols();
  const Eigen::Index height = node.panel.rows() - width;
  std::vector<Stretch> stretches;
  Eigen::Index childHeight = 0;
  auto next = node.below.begin();
  for (const int turn : child.below) {
    next = std::lower_bound(next, node.below.end(), turn);
    const Eigen::Index row =
        size_ * (std::min(turn - node.first, node.count) + (next - node.below.begin()));
    if (stretches.empty() || stretches.back().to + stretches.back().count != row) {
      stretches.push_back({childHeight, row, 0});
    }
    stretches.back().count += size_;
    childHeight += size_;
  }
  for (auto own = stretches.begin(); own != stretches.end(); ++own) {
    for (Eigen::Index j = 0; j < own->count; ++j) {
      const Eigen::Index column = own->to + j;
      const Eigen::Index skipped = column < width ? 0 : width;
      double* to = skipped == 0 ? &node.panel(0, column) : update + (column - width) * height;
      const double* from = child.update + (own->from + j) * childHeight;
      for (auto rows = own; rows != stretches.end(); ++rows) {
        for (Eigen::Index i = rows == own ? j : 0; i < rows->count; ++i) {
          to[rows->to - skipped + i] += from[rows->from + i];
        }
      }
    }
  }
}

bool Cholesky::eliminate(Supernode& node, const double* blocks, UpdateStack& stack, int threads) {
  const int width = size_ * node.count;
  const int height = size_ * static_cast<int>(node.below.size());
  if (node.panel.size() == 0) {
    node.panel = largeMatrix(width + height, width);
  }
  node.panel.setZero();
  double* const update = stack.push(node);
  node.update = update;
  for (std::ptrdiff_t j = 0; j < height; ++j) {
    std::fill_n(update + j * (height + 1), height - j, 0.0);
  }
  gatherFront(node, blocks);
  const Eigen::VectorXd least = 1e-14 * node.panel.diagonal().cwiseAbs();
  for (const int index : node.children) {
    Supernode& child = all_[index];
    addUpdate(child, node, update);
    if (child.updateOffStack.size() == 0) {
      stack.pop(child);
    }
    child.updateOffStack.resize(0);
  }
  if (!factorColumns(node.panel, 0, width, least, threads)) {
    return false;
  }
  const double* lower = node.panel.data() + width;
  subtractInParts({update, lower, lower, height, width + height, height, height, width}, threads);
  return true;
}

// Threads take whole subtrees, and then share each of the few large fronts above them.
bool Cholesky::factor(const double* blocks, int threads) {
  const double small = threads > 1 ? operations_ / 32 : 0;
  std::vector<int> subtrees;
  std::vector<int> large;
  Eigen::Index stackSize = 0;
  for (int index = static_cast<int>(all_.size()) - 1; index >= 0; --index) {
    const bool isSmall = all_[index].operations <= small;
    (isSmall ? subtrees : large).push_back(index);
    stackSize = std::max(stackSize, isSmall ? 0 : all_[index].stackSize);
    index = isSmall ? all_[index].firstDescendant : index;
  }
  std::atomic<bool> isDefinite = true;
  parallelFor(static_cast<int>(subtrees.size()), threads, [&](int task) {
    Supernode& root = all_[subtrees[task]];
    UpdateStack stack;
    stack.reset(root.stackSize);
    for (int index = root.firstDescendant; index <= subtrees[task]; ++index) {
      if (!isDefinite || !eliminate(all_[index], blocks, stack, 1)) {
        isDefinite = false;
        return;
      }
    }
    root.updateOffStack = Eigen::VectorXd::Map(root.update, root.updateSize);
    root.update = root.updateOffStack.data();
  });
  stack_.reset(stackSize);
  for (auto index = large.rbegin(); index != large.rend() && isDefinite; ++index) {
    allowInterruption();
    isDefinite = eliminate(all_[*index], blocks, stack_, threads);
  }
  for (Supernode& node : all_) {
    node.updateOffStack.resize(0);
  }
  return isReusable_ = isDefinite;
}

template <class Visit>
void Cholesky::forEachRow(const Supernode& node, const Visit& visit) const {
  Eigen::Index row = 0;
  for (; row < node.panel.cols(); ++row) {
    visit(row, Eigen::Index{size_} * node.first + row);
  }
  for (const int turn : node.below) {
    for (int i = 0; i < size_; ++i) {
      visit(row++, Eigen::Index{size_} * turn + i);
    }
  }
}

Eigen::MatrixXd Cholesky::forward(const Eigen::MatrixXd& forces) const {
  Eigen::MatrixXd all(forces.rows(), forces.cols());
  for (Eigen::Index turn = 0; turn < static_cast<Eigen::Index>(order_.size()); ++turn) {
    all.middleRows(size_ * turn, size_) =
        forces.middleRows(Eigen::Index{size_} * order_[turn], size_);
  }
  const auto substitute = fastestKernelSet().forward;
  Eigen::VectorXd scratch(all.size());
  for (const Supernode& node : all_) {
    auto own = Eigen::MatrixXd::Map(scratch.data(), node.panel.rows(), all.cols());
    for (Eigen::Index j = 0; j < all.cols(); ++j) {
      forEachRow(node, [&](auto row, auto inAll) { own(row, j) = all(inAll, j); });
    }
    substitute(solveWith(node.panel, own));
    for (Eigen::Index j = 0; j < all.cols(); ++j) {
      forEachRow(node, [&](auto row, auto inAll) { all(inAll, j) = own(row, j); });
    }
  }
  return all;
}

Eigen::MatrixXd Cholesky::backward(Eigen::MatrixXd halfway) const {
  const auto substitute = fastestKernelSet().backward;
  Eigen::VectorXd scratch(halfway.size());
  for (auto node = all_.rbegin(); node != all_.rend(); ++node) {
    auto own = Eigen::MatrixXd::Map(scratch.data(), node->panel.rows(), halfway.cols());
    for (Eigen::Index j = 0; j < halfway.cols(); ++j) {
      forEachRow(*node, [&](auto row, auto inAll) { own(row, j) = halfway(inAll, j); });
    }
    substitute(solveWith(node->panel, own));
    halfway.middleRows(Eigen::Index{size_} * node->first, node->panel.cols()) =
        own.topRows(node->panel.cols());
  }
  Eigen::MatrixXd all(halfway.rows(), halfway.cols());
  for (Eigen::Index turn = 0; turn < static_cast<Eigen::Index>(order_.size()); ++turn) {
    all.middleRows(Eigen::Index{size_} * order_[turn], size_) =
        halfway.middleRows(size_ * turn, size_);
  }
  return all;
}

}  // namespace pm::statics
