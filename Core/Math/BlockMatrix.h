#pragma once

#include <Eigen/Core>
#include <algorithm>
#include <numeric>
#include <vector>

#include "Core/Platform/Threads.h"

namespace pm {

/// A sparse matrix of dense R × C blocks, stored by rows. Products of these are several times as
/// fast as those of the same matrices stored number by number.
template <int R, int C>
struct BlockMatrix {
  using Block = Eigen::Matrix<double, R, C>;

  int columnCount = 0;
  std::vector<int> starts = {0};  ///< Row i has the entries starts[i] … starts[i + 1] − 1.
  std::vector<int> columns;       ///< Rising within a row.
  std::vector<Block> blocks;

  int rowCount() const { return static_cast<int>(starts.size()) - 1; }

  void add(int column, const Block& block) {
    columns.push_back(column);
    blocks.push_back(block);
  }
  void endRow() { starts.push_back(static_cast<int>(columns.size())); }

  /// The entry must exist.
  int entryAt(int row, int column) const {
    // Unlike std::lower_bound this has no branch to mispredict.
    int entry = starts[row];
    for (int count = starts[row + 1] - entry; count > 1; count -= count / 2) {
      entry += columns[entry + count / 2] <= column ? count / 2 : 0;
    }
    return entry;
  }

  /// The sum of entries `first` to before `end`, each times its part of x.
  Eigen::Matrix<double, R, 1> sum(int first, int end, const Eigen::VectorXd& x) const {
    Eigen::Matrix<double, R, 1> total = Eigen::Matrix<double, R, 1>::Zero();
    for (int entry = first; entry < end; ++entry) {
      total.noalias() += blocks[entry] * x.segment<C>(Eigen::Index{C} * columns[entry]);
    }
    return total;
  }

  Eigen::VectorXd times(const Eigen::VectorXd& x, int threads) const {
    Eigen::VectorXd result(R * rowCount());
    parallelForEach(rowCount(), threads, [&](int row) {
      result.segment<R>(Eigen::Index{R} * row) = sum(starts[row], starts[row + 1], x);
    });
    return result;
  }

  /// Calls visit(row, column, entry).
  template <class Visit>
  void forEachEntry(const Visit& visit) const {
    for (int row = 0; row < rowCount(); ++row) {
      for (int entry = starts[row]; entry < starts[row + 1]; ++entry) {
        visit(row, columns[entry], entry);
      }
    }
  }

  /// The same with the rows in any order.
  template <class Visit>
  void forEachEntry(int threads, const Visit& visit) const {
    parallelForEach(rowCount(), threads, [&](int row) {
      for (int entry = starts[row]; entry < starts[row + 1]; ++entry) {
        visit(row, columns[entry], entry);
      }
    });
  }

  BlockMatrix<C, R> transposed() const {
    BlockMatrix<C, R> result;
    result.columnCount = rowCount();
    result.starts.assign(columnCount + 1, 0);
    for (const int column : columns) {
      ++result.starts[column + 1];
    }
    std::partial_sum(result.starts.begin(), result.starts.end(), result.starts.begin());
    result.columns.resize(columns.size());
    result.blocks.resize(columns.size());
    std::vector<int> next = result.starts;
    forEachEntry([&](int row, int column, int entry) {
      result.columns[next[column]] = row;
      result.blocks[next[column]++] = blocks[entry].transpose();
    });
    return result;
  }
};

template <int R, int K, int C>
BlockMatrix<R, C> product(const BlockMatrix<R, K>& a, const BlockMatrix<K, C>& b, int threads) {
  BlockMatrix<R, C> result;
  result.columnCount = b.columnCount;
  result.starts.assign(a.rowCount() + 1, 0);
  const auto forEachPair = [&](int row, const auto& visit) {
    for (int left = a.starts[row]; left < a.starts[row + 1]; ++left) {
      for (int right = b.starts[a.columns[left]]; right < b.starts[a.columns[left] + 1]; ++right) {
        visit(left, right, b.columns[right]);
      }
    }
  };
  const auto firstRow = [&](int part) {
    return static_cast<int>(1LL * a.rowCount() * part / threads);
  };

  std::vector<std::vector<int>> found(threads);
  parallelFor(threads, threads, [&](int part) {
    std::vector<int> lastRow(b.columnCount, -1);
    std::vector<int> columns;
    for (int row = firstRow(part); row < firstRow(part + 1); ++row) {
      int& count = result.starts[row + 1];
      forEachPair(row, [&](int, int, int column) {
        if (lastRow[column] != row) {
          lastRow[column] = row;
          columns.push_back(column);
          ++count;
        }
      });
      std::sort(columns.end() - count, columns.end());
    }
    found[part] = std::move(columns);
  });
  std::partial_sum(result.starts.begin(), result.starts.end(), result.starts.begin());
  for (const std::vector<int>& columns : found) {
    result.columns.insert(result.columns.end(), columns.begin(), columns.end());
  }
  result.blocks.resize(result.columns.size());
  parallelFor(threads, threads, [&](int part) {
    std::vector<int> entryOf(b.columnCount);
    for (int row = firstRow(part); row < firstRow(part + 1); ++row) {
      for (int entry = result.starts[row]; entry < result.starts[row + 1]; ++entry) {
        entryOf[result.columns[entry]] = entry;
        result.blocks[entry].setZero();
      }
      forEachPair(row, [&](int left, int right, int column) {
        result.blocks[entryOf[column]].noalias() += a.blocks[left] * b.blocks[right];
      });
    }
  });
  return result;
}

}  // namespace pm
