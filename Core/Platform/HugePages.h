#pragma once

#include <Eigen/Core>
#include <vector>

#include "Core/Platform/Platform.h"
#include "Core/Platform/Threads.h"

// Large arrays, in huge pages where the system has them.
namespace pm {

template <class Item, class Allocator>
void reserveLarge(std::vector<Item, Allocator>& items, std::size_t count) {
  items.reserve(count);
  preferHugePages(items.data(), count * sizeof(Item));
}

/// The threads share the first touch of its pages, which costs more than filling them.
template <class Item>
std::vector<Item> largeVector(std::size_t count, int threads = 1) {
  constexpr std::size_t bytesInTask = 4 << 20;
  std::vector<Item> items;
  reserveLarge(items, count);
  char* const bytes = reinterpret_cast<char*>(items.data());
  parallelFor(threads > 1 ? static_cast<int>(count * sizeof(Item) / bytesInTask) : 0, threads,
              [&](int task) { std::fill_n(bytes + task * bytesInTask, bytesInTask, 0); });
  items.resize(count);
  return items;
}

/// Its values are not set.
template <class Matrix = Eigen::MatrixXd>
Matrix largeMatrix(Eigen::Index rows, std::size_t columns) {
  Matrix matrix(rows, columns);
  preferHugePages(matrix.data(), matrix.size() * sizeof(typename Matrix::Scalar));
  return matrix;
}

}  // namespace pm
