#include <algorithm>
#include <utility>
#include <vector>

#include "Core/Stepping/KernelSet.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "Core/Backends/Cpu/DenseKernels.cxx"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace pm::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Tag = hn::CappedTag<double, 8>;

constexpr std::ptrdiff_t width = hn::MaxLanes(Tag());
constexpr std::ptrdiff_t tileRows = 3 * width;
constexpr std::ptrdiff_t tileColumns = width == 8 ? 8 : 4;
constexpr int mostDepth = 192;
constexpr int mostColumns = 256;

// Columns lie too far apart for the processor to foresee them.
template <std::ptrdiff_t Rows>
HWY_INLINE void prefetchRows(const double* first) {
  for (std::ptrdiff_t i = 0; i < Rows + 7; i += 8) {
    __builtin_prefetch(first + std::min(i, Rows - 1));
  }
}

// Rows beyond `count` become 0.
template <std::ptrdiff_t Rows>
void pack(const double* from, std::ptrdiff_t stride, std::ptrdiff_t count, int depth, double* to) {
  for (int k = 0; k < depth; ++k, from += stride, to += Rows) {
    if (count >= Rows) {
      hwy::CopyBytes<Rows * sizeof(double)>(from, to);
      __builtin_prefetch(from + 2 * Rows - 1);
    } else {
      for (std::ptrdiff_t i = 0; i < Rows; ++i) {
        to[i] = i < count ? from[i] : 0;
      }
    }
  }
}

HWY_INLINE void subtractTile(const double* a, const double* b, int depth, double* c,
                             std::ptrdiff_t stride) {
  hn::Vec<Tag> sums[tileColumns][3];
#pragma GCC unroll 8
  for (auto& column : sums) {
    column[0] = column[1] = column[2] = hn::Zero(Tag());
  }
  for (std::ptrdiff_t j = 0; j < tileColumns; ++j) {
    prefetchRows<tileRows>(c + j * stride);
  }
  for (int k = 0; k < depth; ++k, a += tileRows, b += tileColumns) {
#pragma GCC unroll 8
    for (std::ptrdiff_t j = 0; j < tileColumns; ++j) {
#pragma GCC unroll 3
      for (std::ptrdiff_t i = 0; i < 3; ++i) {
        sums[j][i] = hn::MulAdd(hn::LoadU(Tag(), a + i * width), hn::Set(Tag(), b[j]), sums[j][i]);
      }
    }
  }
#pragma GCC unroll 8
  for (std::ptrdiff_t j = 0; j < tileColumns; ++j) {
#pragma GCC unroll 3
    for (std::ptrdiff_t i = 0; i < 3; ++i) {
      double* place = c + j * stride + i * width;
      hn::StoreU(hn::Sub(hn::LoadU(Tag(), place), sums[j][i]), Tag(), place);
    }
  }
}

// By packed strips and a tile of registers (Goto and van de Geijn 2008). For at most mostColumns
// and mostDepth.
void subtractPart(const LowerProduct& part) {
  thread_local std::vector<double> packedColumns(std::size_t{mostDepth} * mostColumns);
  alignas(64) double strip[mostDepth * tileRows];
  double* const packed = packedColumns.data();
  for (std::ptrdiff_t j = 0; j < part.columns; j += tileColumns) {
    pack<tileColumns>(part.b + j, part.stride, part.columns - j, part.depth,
                      packed + j * part.depth);
  }
  for (std::ptrdiff_t i = 0; i < part.rows; i += tileRows) {
    pack<tileRows>(part.a + i, part.stride, part.rows - i, part.depth, strip);
    for (std::ptrdiff_t j = 0; j < part.columns && j < i + tileRows; j += tileColumns) {
      double* const c = part.c + j * part.strideOfC + i;
      if (i + tileRows <= part.rows && j + tileColumns <= part.columns) {
        subtractTile(strip, packed + j * part.depth, part.depth, c, part.strideOfC);
        continue;
      }
      double edge[tileColumns * tileRows] = {};
      subtractTile(strip, packed + j * part.depth, part.depth, edge, tileRows);
      for (std::ptrdiff_t y = 0; y < std::min(tileColumns, part.columns - j); ++y) {
        for (std::ptrdiff_t x = 0; x < std::min(tileRows, part.rows - i); ++x) {
          c[y * part.strideOfC + x] += edge[y * tileRows + x];
        }
      }
    }
  }
}

// Substitution is bound by memory, so a few columns serve all the vectors while they are cached.
constexpr int columnsAtOnce = 6;

// The columns that come next, fetched bit by bit while the vectors take those before.
class ColumnsAhead {
 public:
  ColumnsAhead(const PanelSolve& solve, int first, int count)
      : next_(solve.panel + std::clamp(first, 0, solve.columns - count) * solve.rows),
        step_(count * width / std::max(solve.vectorCount, 1)) {}
  void fetchSome() { __builtin_prefetch(std::exchange(next_, next_ + step_)); }

 private:
  const double* next_;
  std::ptrdiff_t step_;
};

template <int Count>
void forwardFrom(const PanelSolve& solve, int first) {
  const std::ptrdiff_t rows = solve.rows - first;
  const double* const corner = solve.panel + first * (solve.rows + 1);
  ColumnsAhead ahead(solve, first + Count, Count);
  for (int vector = 0; vector < solve.vectorCount; ++vector) {
    double* const x = solve.vectors + vector * solve.rows + first;
    hn::Vec<Tag> known[Count];
    for (int j = 0; j < Count; ++j) {
      for (int k = 0; k < j; ++k) {
        x[j] -= corner[k * solve.rows + j] * x[k];
      }
      x[j] /= corner[j * solve.rows + j];
      known[j] = hn::Set(Tag(), x[j]);
    }
    std::ptrdiff_t i = Count;
    for (; i + width <= rows; i += width) {
      ahead.fetchSome();
      hn::Vec<Tag> left = hn::LoadU(Tag(), x + i);
#pragma GCC unroll 8
      for (int j = 0; j < Count; ++j) {
        left = hn::NegMulAdd(hn::LoadU(Tag(), corner + j * solve.rows + i), known[j], left);
      }
      hn::StoreU(left, Tag(), x + i);
    }
    for (; i < rows; ++i) {
      for (int j = 0; j < Count; ++j) {
        x[i] -= corner[j * solve.rows + i] * x[j];
      }
    }
  }
}

template <int Count>
void backwardFrom(const PanelSolve& solve, int first) {
  const std::ptrdiff_t rows = solve.rows - first;
  const double* const corner = solve.panel + first * (solve.rows + 1);
  ColumnsAhead ahead(solve, first - Count, Count);
  for (int vector = 0; vector < solve.vectorCount; ++vector) {
    double* const x = solve.vectors + vector * solve.rows + first;
    hn::Vec<Tag> sums[Count];
    std::fill_n(sums, Count, hn::Zero(Tag()));
    std::ptrdiff_t end = Count;
    for (; end + width <= rows; end += width) {
      ahead.fetchSome();
      const hn::Vec<Tag> known = hn::LoadU(Tag(), x + end);
#pragma GCC unroll 8
      for (int j = 0; j < Count; ++j) {
        sums[j] = hn::MulAdd(hn::LoadU(Tag(), corner + j * solve.rows + end), known, sums[j]);
      }
    }
#pragma GCC unroll 8
    for (int j = Count - 1; j >= 0; --j) {
      const double* const column = corner + j * solve.rows;
      double left = x[j] - hn::GetLane(hn::SumOfLanes(Tag(), sums[j]));
      for (std::ptrdiff_t i = end; i < rows; ++i) {
        left -= column[i] * x[i];
      }
      for (int i = j + 1; i < Count; ++i) {
        left -= column[i] * x[i];
      }
      x[j] = left / column[j];
    }
  }
}

}  // namespace

void substituteForward(const PanelSolve& solve) {
  int first = 0;
  for (; first + columnsAtOnce <= solve.columns; first += columnsAtOnce) {
    forwardFrom<columnsAtOnce>(solve, first);
  }
  for (; first < solve.columns; ++first) {
    forwardFrom<1>(solve, first);
  }
}

void substituteBackward(const PanelSolve& solve) {
  int end = solve.columns;
  while (end % columnsAtOnce != 0) {
    backwardFrom<1>(solve, --end);
  }
  while (end > 0) {
    backwardFrom<columnsAtOnce>(solve, end -= columnsAtOnce);
  }
}

void subtractProduct(const LowerProduct& product) {
  for (int j = 0; j < product.columns; j += mostColumns) {
    for (int k = 0; k < product.depth; k += mostDepth) {
      const std::ptrdiff_t offset = k * product.stride + j;
      subtractPart({product.c + j * (product.strideOfC + 1), product.a + offset, product.b + offset,
                    product.strideOfC, product.stride, product.rows - j,
                    std::min(mostColumns, product.columns - j),
                    std::min(mostDepth, product.depth - k)});
    }
  }
}

}  // namespace pm::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
