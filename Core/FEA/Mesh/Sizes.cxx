#include "Core/FEA/Mesh/Sizes.h"

#include <algorithm>
#include <numeric>
#include <utility>

namespace pm::fea {

void SizeRequests::add(const Vector3& place, double size) {
  places_.push_back(place);
  sizes_.push_back(size);
}

// A finely divided curve asks for the same size many times over.
void SizeRequests::finish() {
  if (places_.empty()) {
    return;
  }
  const Points places = std::exchange(places_, {});
  const std::vector<double> sizes = std::exchange(sizes_, {});
  std::vector<int> order(places.size());
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(), [&](int a, int b) { return sizes[a] < sizes[b]; });
  const BoxTree tree(places);
  std::vector<bool> isCovered(places.size());
  for (const int i : order) {
    if (!isCovered[i]) {
      add(places[i], sizes[i]);
      for (const int other : tree.within(places[i], sizes[i] / 2)) {
        isCovered[other] = true;
      }
    }
  }
  tree_.emplace(places_);
}

double SizeRequests::at(const Vector3& place, int dimension) const {
  double size = HUGE_VAL;
  if (tree_) {
    for (const auto& [distance, item] : tree_->nearest(place, 3)) {
      size = std::min(size, sizes_[item] + sizeGrowth(dimension) * distance);
    }
  }
  return size;
}

SizeField::SizeField(const Points& places, std::vector<double> sizes)
    : sizes_(std::move(sizes)), tree_(places) {}

// By inverse squared distances.
double SizeField::at(const Vector3& place) const {
  if (!tree_) {
    return HUGE_VAL;
  }
  double sum = 0;
  double weights = 0;
  for (const auto& [distance, item] : tree_->nearest(place, 3)) {
    const double weight = 1 / (distance * distance + 1e-6 * sizes_[item] * sizes_[item]);
    sum += weight * sizes_[item];
    weights += weight;
  }
  return sum / weights;
}

}  // namespace pm::fea
