#pragma once

#include <Eigen/Core>
#include <vector>

#include "Core/Platform/Platform.h"

// Large arrays, in huge pages where the system has them.
namespace pm {

template <class Item, class Allocator>
void reserveLarge(std::vector<Item, Allocator>& items, std::size_t count) {
  items.reserve(count);
  preferHugePages(items.data(), count * sizeof(Item));
}

template <class Item>
std::vector<Item> largeVector(std::size_t count) {
  std::vector<Item> items;
  reserveLarge(items, count);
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
