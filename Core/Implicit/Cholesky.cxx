#include "Core/Implicit/Cholesky.h"

#include <atomic>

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
    for (int entry = starts_[order_[turn]]; entry < starts_[order_[turn] + 1]; ++entry) {
      const int other = turns_[columns_[entry]];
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

bool Cholesky::eliminate(Supernode& node, const double* blocks, int threads) {
  const int width = size_ * node.count;
  const int height = size_ * static_cast<int>(node.below.size());
  if (node.panel.size() == 0) {
    node.panel = largeMatrix(width + height, width);
  }
  node.panel.setZero();
  node.update = largeMatrix(height, height);
  node.update.setZero();
  gatherFront(node, blocks);
  const Eigen::VectorXd least = 1e-14 * node.panel.diagonal().cwiseAbs();

  std::vector<int> rows;
  for (const int index : node.children) {
    Supernode& child = all_[index];
    rows.clear();
    auto next = node.below.begin();
    for (const int turn : child.below) {
      next = std::lower_bound(next, node.below.end(), turn);
      const int row =
          std::min(turn - node.first, node.count) + static_cast<int>(next - node.below.begin());
      for (int i = 0; i < size_; ++i) {
        rows.push_back(size_ * row + i);
      }
    }
    for (int j = 0; j < child.update.cols(); ++j) {
      const int skipped = rows[j] < width ? 0 : width;
      double* to = skipped == 0 ? &node.panel(0, rows[j]) : &node.update(0, rows[j] - width);
      const double* from = &child.update(0, j);
      for (int i = j; i < child.update.rows(); ++i) {
        to[rows[i] - skipped] += from[i];
      }
    }
    child.update.resize(0, 0);
  }
  if (!factorColumns(node.panel, 0, width, least, threads)) {
    return false;
  }
  const double* lower = node.panel.data() + width;
  subtractInParts({node.update.data(), lower, lower, height, width + height, height, height, width},
                  threads);
  return true;
}

// Threads take whole subtrees, and then share each of the few large fronts above them.
bool Cholesky::factor(const double* blocks, int threads) {
  const double small = operations_ / 32;
  std::vector<int> subtrees;
  std::vector<int> large;
  for (int index = static_cast<int>(all_.size()) - 1; index >= 0; --index) {
    const bool isSmall = all_[index].operations <= small;
    (isSmall ? subtrees : large).push_back(index);
    index = isSmall ? all_[index].firstDescendant : index;
  }
  std::atomic<bool> isDefinite = true;
  parallelFor(static_cast<int>(subtrees.size()), threads, [&](int task) {
    for (int index = all_[subtrees[task]].firstDescendant; index <= subtrees[task] && isDefinite;
         ++index) {
      if (!eliminate(all_[index], blocks, 1)) {
        isDefinite = false;
      }
    }
  });
  for (auto index = large.rbegin(); index != large.rend() && isDefinite; ++index) {
    allowInterruption();
    isDefinite = eliminate(all_[*index], blocks, threads);
  }
  for (Supernode& node : all_) {
    node.update.resize(0, 0);
  }
  return isReusable_ = isDefinite;
}

Eigen::MatrixXd Cholesky::forward(const Eigen::MatrixXd& forces) const {
  Eigen::MatrixXd all(forces.rows(), forces.cols());
  for (Eigen::Index row = 0; row < all.rows(); ++row) {
    all.row(row) = forces.row(Eigen::Index{size_} * order_[row / size_] + row % size_);
  }
  Eigen::VectorXd scratch(all.rows());
  for (const Supernode& node : all_) {
    const Eigen::Index width = node.panel.cols();
    auto change = scratch.head(node.panel.rows() - width);
    for (auto x : all.colwise()) {
      auto own = x.segment(Eigen::Index{size_} * node.first, width);
      node.panel.topRows(width).triangularView<Eigen::Lower>().solveInPlace(own);
      change.noalias() = node.panel.bottomRows(change.size()) * own;
      const double* next = change.data();
      for (const int turn : node.below) {
        for (int i = 0; i < size_; ++i) {
          x[size_ * turn + i] -= *next++;
        }
      }
    }
  }
  return all;
}

Eigen::MatrixXd Cholesky::backward(Eigen::MatrixXd halfway) const {
  Eigen::VectorXd scratch(halfway.rows());
  for (auto node = all_.rbegin(); node != all_.rend(); ++node) {
    const Eigen::Index width = node->panel.cols();
    auto known = scratch.head(node->panel.rows() - width);
    for (auto x : halfway.colwise()) {
      double* next = known.data();
      for (const int turn : node->below) {
        for (int i = 0; i < size_; ++i) {
          *next++ = x[size_ * turn + i];
        }
      }
      auto own = x.segment(Eigen::Index{size_} * node->first, width);
      own.noalias() -= node->panel.bottomRows(known.size()).transpose() * known;
      node->panel.topRows(width).triangularView<Eigen::Lower>().transpose().solveInPlace(own);
    }
  }
  Eigen::MatrixXd all(halfway.rows(), halfway.cols());
  for (Eigen::Index row = 0; row < all.rows(); ++row) {
    all.row(Eigen::Index{size_} * order_[row / size_] + row % size_) = halfway.row(row);
  }
  return all;
}

}  // namespace pm::statics
