#pragma once

#include <algorithm>
#include <numeric>
#include <vector>

namespace pm {

/// The numbers 0 … count − 1, in sets that can be joined.
class DisjointSets {
 public:
  explicit DisjointSets(std::size_t count) : parents_(count) {
    std::iota(parents_.begin(), parents_.end(), 0);
  }

  /// The lowest member of the item's set.
  int find(int item) {
    while (parents_[item] != item) {
      item = parents_[item] = parents_[parents_[item]];
    }
    return item;
  }

  void join(int a, int b) {
    const int first = find(a);
    const int second = find(b);
    parents_[std::max(first, second)] = std::min(first, second);
  }

  /// The sets of at least `least` members, each in rising order, ordered by their lowest.
  std::vector<std::vector<int>> sets(std::size_t least = 1) {
    std::vector<std::vector<int>> all(parents_.size());
    for (int item = 0; item < static_cast<int>(parents_.size()); ++item) {
      all[find(item)].push_back(item);
    }
    const auto tooSmall = [&](const std::vector<int>& set) { return set.size() < least; };
    all.erase(std::remove_if(all.begin(), all.end(), tooSmall), all.end());
    all.shrink_to_fit();
    return all;
  }

 private:
  std::vector<int> parents_;
};

}  // namespace pm
