#include "Core/Implicit/Orderings.h"

#include <Eigen/Eigenvalues>
#include <Eigen/OrderingMethods>
#include <Eigen/SparseCore>
#include <numeric>
#include <utility>

#include "Core/Platform/Interruption.h"

namespace pm::statics {
namespace {

/// The entries that a cut severs, as a bipartite graph between its near and its far side.
class Cut {
 public:
  /// `ranks` gives each row's place in `rows`, or −1. Those before `middle` are near.
  Cut(const Pattern& pattern, const std::vector<int>& rows, const std::vector<int>& ranks,
      int middle)
      : mates_(rows.size(), none), reachedFrom_(rows.size(), none) {
    for (int rank = 0; rank < middle; ++rank) {
      for (int entry = pattern.starts[rows[rank]]; entry < pattern.starts[rows[rank] + 1];
           ++entry) {
        if (const int other = ranks[pattern.columns[entry]]; other >= middle) {
          across_.push_back(other);
        }
      }
      starts_.push_back(static_cast<int>(across_.size()));
    }
  }

  /// The ranks of the fewest rows that touch them all, from a largest matching (König's theorem).
  std::vector<int> separator() {
    const int middle = static_cast<int>(starts_.size()) - 1;
    for (bool hasGrown = true; std::exchange(hasGrown, false);) {
      std::fill(reachedFrom_.begin(), reachedFrom_.end(), none);
      for (int near = 0; near < middle; ++near) {
        hasGrown = (mates_[near] == none && augmentFrom(near)) || hasGrown;
      }
    }
    std::vector<int> ranks;
    for (int near = 0; near < middle; ++near) {
      if (const int far = mates_[near]; far != none) {
        ranks.push_back(reachedFrom_[far] != none ? far : near);
      }
    }
    return ranks;
  }

 private:
  static constexpr int none = -1;

  bool augmentFrom(int first) {
    queue_.assign(1, first);
    for (std::size_t next = 0; next < queue_.size(); ++next) {
      for (int edge = starts_[queue_[next]]; edge < starts_[queue_[next] + 1]; ++edge) {
        int far = across_[edge];
        if (reachedFrom_[far] != none) {
          continue;
        }
        reachedFrom_[far] = queue_[next];
        if (mates_[far] != none) {
          queue_.push_back(mates_[far]);
          continue;
        }
        while (far != none) {
          const int near = mates_[far] = reachedFrom_[far];
          far = std::exchange(mates_[near], far);
        }
        return true;
      }
    }
    return false;
  }

  std::vector<int> starts_ = {0};
  std::vector<int> across_;
  std::vector<int> mates_;
  std::vector<int> reachedFrom_;
  std::vector<int> queue_;
};

class Dissection {
 public:
  Dissection(const Pattern& pattern, const Points& positions)
      : pattern_(pattern), positions_(positions), ranks_(positions.size(), -1) {}

  /// The near side, the far side and the separator of the best of a few cuts.
  std::array<std::vector<int>, 3> split(std::vector<int> rows) {
    constexpr int manyRows = 300;
    const int count = static_cast<int>(rows.size());
    const std::vector<double> shares =
        count > manyRows ? std::vector{0.5, 0.42, 0.58, 0.33, 0.67} : std::vector{0.5};
    const Matrix3 axes = principalAxes(rows);
    std::array<std::vector<int>, 3> best;
    double leastCost = HUGE_VAL;
    for (int axis = 2; axis >= (count > manyRows ? 0 : 1); --axis) {
      rankAlong(axes.col(axis), rows);
      for (const double share : shares) {
        const auto middle = static_cast<int>(share * count);
        const std::vector<int> separator = Cut(pattern_, rows, ranks_, middle).separator();
        if (const double cost = static_cast<double>(separator.size()) / (share * (1 - share));
            cost < leastCost) {
          leastCost = cost;
          best = partsOf(rows, middle, separator);
        }
      }
    }
    for (const int row : rows) {
      ranks_[row] = -1;
    }
    return best;
  }

 private:
  // The longest comes last.
  Matrix3 principalAxes(const std::vector<int>& rows) const {
    Eigen::Matrix4d moments = Eigen::Matrix4d::Zero();
    for (const int row : rows) {
      const Eigen::Vector4d way = (positions_[row] - positions_[rows.front()]).homogeneous();
      moments += way * way.transpose();
    }
    const Vector3 sum = moments.col(3).head<3>();
    const Matrix3 spread = moments.topLeftCorner<3, 3>() - sum * sum.transpose() / moments(3, 3);
    return Eigen::SelfAdjointEigenSolver<Matrix3>().computeDirect(spread).eigenvectors();
  }

  void rankAlong(const Vector3& axis, std::vector<int>& rows) {
    std::vector<std::pair<double, int>> heights(rows.size());
    std::transform(rows.begin(), rows.end(), heights.begin(),
                   [&](int row) { return std::pair(axis.dot(positions_[row]), row); });
    std::sort(heights.begin(), heights.end());
    for (int rank = 0; rank < static_cast<int>(rows.size()); ++rank) {
      rows[rank] = heights[rank].second;
      ranks_[rows[rank]] = rank;
    }
  }

  static std::array<std::vector<int>, 3> partsOf(const std::vector<int>& rows, int middle,
                                                 const std::vector<int>& separator) {
    std::vector<int> sides(rows.size(), 1);
    std::fill_n(sides.begin(), middle, 0);
    for (const int rank : separator) {
      sides[rank] = 2;
    }
    std::array<std::vector<int>, 3> parts;
    for (std::size_t rank = 0; rank < rows.size(); ++rank) {
      parts[sides[rank]].push_back(rows[rank]);
    }
    return parts;
  }

  const Pattern& pattern_;
  const Points& positions_;
  std::vector<int> ranks_;
};

}  // namespace

std::vector<int> minimumDegreeOrder(const Pattern& pattern) {
  const auto count = static_cast<Eigen::Index>(pattern.starts.size() - 1);
  const std::vector<float> ones(pattern.columns.size(), 1);
  Eigen::SparseMatrix<float> matrix = Eigen::Map<const Eigen::SparseMatrix<float>>(
      count, count, pattern.starts.back(), pattern.starts.data(), pattern.columns.data(),
      ones.data());
  Eigen::PermutationMatrix<Eigen::Dynamic> order;
  Eigen::AMDOrdering<int>()(matrix.selfadjointView<Eigen::Lower>(), order);
  return {order.indices().begin(), order.indices().end()};
}

// From the last turn to the first.
std::vector<int> dissectionOrder(const Pattern& pattern, const Points& positions) {
  constexpr std::size_t fewRows = 8;
  Dissection dissection(pattern, positions);
  std::vector<std::vector<int>> waiting(1, std::vector<int>(positions.size()));
  std::iota(waiting[0].begin(), waiting[0].end(), 0);
  std::vector<int> order;
  while (!waiting.empty()) {
    allowInterruption();
    std::vector<int> rows = std::move(waiting.back());
    waiting.pop_back();
    if (rows.size() > fewRows) {
      auto [near, far, separator] = dissection.split(std::move(rows));
      waiting.push_back(std::move(near));
      waiting.push_back(std::move(far));
      rows = std::move(separator);
    }
    order.insert(order.end(), rows.begin(), rows.end());
  }
  std::reverse(order.begin(), order.end());
  return order;
}

}  // namespace pm::statics
