#include <gtest/gtest.h>

#include <random>
#include <set>

#include "Core/Implicit/Sweeps.h"

namespace pm::test {
namespace {

TEST(Sweeps, GiveTheBitsOfOneRowAfterAnother) {
  constexpr int rows = 6000;
  std::mt19937 random(1);
  std::vector<std::set<int>> coupled(rows);
  for (int row = 0; row < rows; ++row) {
    // Mostly within blocks of 100 rows, and now and then anywhere.
    for (int link = 0; link < 8; ++link) {
      const int other = static_cast<int>(random() % 900 == 0 ? random() % rows
                                                             : row / 100 * 100UL + random() % 100);
      coupled[row].insert({row, other});
      coupled[other].insert(row);
    }
  }
  std::vector<int> starts = {0};
  std::vector<int> columns;
  for (const std::set<int>& row : coupled) {
    columns.insert(columns.end(), row.begin(), row.end());
    starts.push_back(static_cast<int>(columns.size()));
  }
  const auto relax = [&](std::vector<unsigned>& x, int first, int end, bool isForward) {
    for (int i = first; i < end; ++i) {
      const int row = isForward ? i : first + end - 1 - i;
      for (const int other : coupled[row]) {
        x[row] = 31 * x[row] + x[other] + other;
      }
    }
  };
  std::vector<unsigned> expected(rows);
  relax(expected, 0, rows, true);
  relax(expected, 0, rows, false);

  const statics::Sweeps sweeps(starts, columns);
  std::vector<unsigned> found(rows);
  sweeps.forward(3, [&](int first, int end) { relax(found, first, end, true); });
  sweeps.backward(3, [&](int first, int end) { relax(found, first, end, false); });
  EXPECT_EQ(found, expected);
}

}  // namespace
}  // namespace pm::test
