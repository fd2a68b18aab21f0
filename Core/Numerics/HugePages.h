#pragma once

#include <sys/mman.h>

#include <Eigen/Core>
#include <cstdint>
#include <vector>

// Touching a large array for the first time costs more than computing it, and less in huge pages.
namespace pm {

inline void preferHugePages(void* memory, std::size_t bytes) {
  constexpr std::size_t page = 2 << 20;
  const std::size_t lead = -reinterpret_cast<std::uintptr_t>(memory) % page;
  if (bytes >= lead + page) {
    madvise(static_cast<char*>(memory) + lead, (bytes - lead) / page * page, MADV_HUGEPAGE);
  }
}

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
