#include "Core/Parallel/Partition.h"

#include <numeric>

namespace pm {
namespace {

constexpr double unevennessThatPays = 1.05;

template <class Iterator>
double weightOf(Iterator first, Iterator end) {
  return std::accumulate(first, end, 0.0,
                         [](double sum, const WorkSample& sample) { return sum + sample.weight; });
}

// Up to `most` of them, which stand for the rest.
std::vector<WorkSample> thinnedOut(const std::vector<WorkSample>& samples, std::size_t most) {
  std::vector<WorkSample> some;
  const std::size_t stride = samples.size() / most + 1;
  for (std::size_t first = 0; first < samples.size(); first += stride) {
    const std::size_t count = std::min(stride, samples.size() - first);
    // Not the same one of each stride, which may be in step with a lattice.
    some.push_back({samples[first + some.size() % count].place,
                    weightOf(&samples[first], &samples[first] + count)});
  }
  return some;
}

}  // namespace

bool Partition::Cut::hasBelow(const Vector3& place) const {
  const auto ordered = [&](const Vector3& point) {
    return std::array{point[axis], point[(axis + 2) % 3], point[(axis + 1) % 3]};
  };
  return ordered(place) < ordered(through);
}

Partition::Partition(std::vector<WorkSample> samples, int rankCount) : cuts_(rankCount - 1) {
  const double mean = weightOf(samples.begin(), samples.end()) / rankCount;
  using Iterator = std::vector<WorkSample>::iterator;
  std::vector<std::tuple<int, int, Iterator, Iterator>> open = {
      {0, rankCount, samples.begin(), samples.end()}};
  while (!open.empty()) {
    const auto [low, high, first, end] = open.back();
    open.pop_back();
    if (first == end) {
      continue;
    }
    if (high - low == 1) {
      unevenness_ = std::max(unevenness_, weightOf(first, end) / mean);
      continue;
    }
    const int middle = (low + high) / 2;
    Cut& cut = cuts_[middle - 1];
    Box bounds;
    std::for_each(first, end, [&](const WorkSample& sample) { bounds.extend(sample.place); });
    // Lattices are stored in rows along x, and long rows are faster.
    bounds.sizes().cwiseProduct(Vector3(1, 1.2, 1.3)).maxCoeff(&cut.axis);
    std::sort(first, end, [&](const WorkSample& a, const WorkSample& b) {
      return Cut{cut.axis, b.place}.hasBelow(a.place);
    });
    double wanted = weightOf(first, end) * (middle - low) / (high - low);
    auto above = first;
    for (; above + 1 != end && wanted > above->weight / 2; ++above) {
      wanted -= above->weight;
    }
    cut.through = above->place;
    above = std::partition_point(first, end, [&](auto& one) { return cut.hasBelow(one.place); });
    open.insert(open.end(), {{low, middle, first, above}, {middle, high, above, end}});
  }
}

void Partition::transferCuts(const Archive& archive, int mostRanks, const std::string& name) {
  archive.layout(name + "Cuts")("", cuts_);
  archive.layout(name)("Unevenness", unevenness_);
  requireFit(rankCount() <= mostRanks);
  for (const Cut& cut : cuts_) {
    requireWithin(cut.axis, 3);
  }
}

int Partition::ownerOf(const Vector3& place) const {
  int low = 0;
  for (int high = rankCount(); high - low > 1;) {
    const int middle = (low + high) / 2;
    (cuts_[middle - 1].hasBelow(place) ? high : low) = middle;
  }
  return low;
}

Box Partition::boxOf(int rank) const {
  Box box(Vector3::Constant(-1e300), Vector3::Constant(1e300));
  for (int low = 0, high = rankCount(); high - low > 1;) {
    const int middle = (low + high) / 2;
    const auto& [axis, through] = cuts_[middle - 1];
    if (rank < middle) {
      box.max()[axis] = std::min(box.max()[axis], through[axis]);
    } else {
      box.min()[axis] = std::max(box.min()[axis], std::min(through[axis], 1e200));
    }
    (rank < middle ? high : low) = middle;
  }
  return box;
}

std::vector<int> Partition::ranksOverlapping(const Box& box) const {
  std::vector<int> ranks;
  for (std::vector<std::pair<int, int>> open = {{0, rankCount()}}; !open.empty();) {
    const auto [low, high] = open.back();
    open.pop_back();
    if (high - low == 1) {
      ranks.push_back(low);
      continue;
    }
    const int middle = (low + high) / 2;
    const auto& [axis, through] = cuts_[middle - 1];
    if (box.max()[axis] >= through[axis]) {
      open.emplace_back(middle, high);
    }
    if (box.min()[axis] <= through[axis]) {
      open.emplace_back(low, middle);
    }
  }
  return ranks;
}

void Partition::rebalance(const Ranks& ranks, const std::vector<WorkSample>& samples) {
  const double own = weightOf(samples.begin(), samples.end());
  const double mean = ranks.sum(own) / ranks.count();
  if (ranks.largest(own) > unevennessThatPays * unevenness_ * mean) {
    *this = {ranks.gather(thinnedOut(samples, std::max(1000, 60000 / ranks.count()))),
             ranks.count()};
  }
}

}  // namespace pm
