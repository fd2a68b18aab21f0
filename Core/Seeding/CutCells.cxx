#include "Core/Seeding/CutCells.h"

#include <algorithm>
#include <cmath>

#include "Core/Platform/Threads.h"

namespace pm {
namespace {

constexpr double sliverShare = 1e-3;

// Integrates one row of tiles along rays: exact in x, sampled across. All in units of the step.
class RowCutter {
 public:
  RowCutter(const Solid& solid, const Tiling& tiling, int j, int k)
      : solid_(solid), tiling_(tiling), j_(j), k_(k) {}

  std::vector<CutCell> cut(int rays) {
    // Rays stay within the solid's bounds, so that a plate's thickness is exact.
    const Box window = Box(tiling_.site({0, j_, k_}), tiling_.site({0, j_ + 1, k_ + 1}))
                           .intersection(solid_.bounds());
    const std::vector<int> facets = solid_.facetsAlong(window);
    if (facets.empty()) {
      return {};
    }
    const Vector3 covered = window.sizes().cwiseQuotient(tiling_.step);
    const double weight = covered.y() * (solid_.dimension() == 2 ? 1 : covered.z()) / rays;
    std::vector<double> crossings;
    for (int ray = 0; ray < rays; ++ray) {
      Vector3 start = window.min();
      start.tail<2>() += spreadPoint(ray, rays).cwiseProduct(window.sizes().tail<2>());
      solid_.findCrossings(start.y(), start.z(), facets, crossings);
      const Vector3 scaled = (start - tiling_.origin).cwiseQuotient(tiling_.step);
      for (std::size_t i = 1; i < crossings.size(); i += 2) {
        addInterval(scaledX(crossings[i - 1]), scaledX(crossings[i]), scaled, weight);
      }
    }
    return collect();
  }

 private:
  double scaledX(double x) const { return (x - tiling_.origin.x()) / tiling_.step.x(); }
  double centre(int i) const { return tiling_.triangular ? i : i + 0.5; }

  double halfWidth(int i, double y) const {
    if (!tiling_.triangular) {
      return 0.5;
    }
    return Tiling::pointsUp(i, j_) ? j_ + 1 - y : y - j_;
  }

  void addInterval(double from, double to, const Vector3& ray, double weight) {
    const int last = static_cast<int>(to) + 1;
    if (last >= static_cast<int>(moments_.size())) {
      moments_.resize(last + 1, Eigen::Vector4d::Zero());
    }
    for (int i = std::max(static_cast<int>(from), 0); i <= last; ++i) {
      const double low = std::max(from, centre(i) - halfWidth(i, ray.y()));
      const double high = std::min(to, centre(i) + halfWidth(i, ray.y()));
      if (high > low) {
        moments_[i] +=
            weight * (high - low) * Eigen::Vector4d((low + high) / 2, ray.y(), ray.z(), 1);
      }
    }
  }

  std::vector<CutCell> collect() const {
    std::vector<CutCell> cells;
    for (int i = 0; i < static_cast<int>(moments_.size()); ++i) {
      const double share = moments_[i].w();
      if (share > sliverShare) {
        const Vector3 centroid = moments_[i].head<3>() / share;
        cells.push_back({{i, j_, k_},
                         share > 1 - 1e-6 ? 1 : share,
                         tiling_.origin + centroid.cwiseProduct(tiling_.step)});
      }
    }
    return cells;
  }

  const Solid& solid_;
  const Tiling& tiling_;
  int j_;
  int k_;
  std::vector<Eigen::Vector4d> moments_;
};

}  // namespace

std::vector<CutCell> cutCells(const Solid& solid, const Tiling& tiling, int threads,
                              const std::optional<Box>& window) {
  const auto inSteps = [&](const Vector3& place) -> Eigen::Array3d {
    return (place - tiling.origin).cwiseQuotient(tiling.step);
  };
  const Eigen::Array3d counts =
      inSteps(solid.bounds().max()).ceil().max(1) + Eigen::Array3d(2, 0, 0);
  // A coarse tiling needs more rays in each row for the same error in volume.
  const int rays = counts.y() * counts.z() <= 4000 ? 89 : 13;
  const auto bounded = [&](const Eigen::Array3d& steps) -> Eigen::Array3i {
    return steps.max(0).min(counts).cast<int>();
  };
  const Eigen::Array3i low = bounded(window ? inSteps(window->min()) - 1e-6 : (0 * counts).eval());
  const Eigen::Array3i end =
      bounded(window ? inSteps(window->max()) + Eigen::Array3d(2, 1, 1) + 1e-6 : counts).max(low);
  const int rowsY = end.y() - low.y();
  std::vector<std::vector<CutCell>> rows(static_cast<std::size_t>(rowsY) * (end.z() - low.z()));
  parallelFor(static_cast<int>(rows.size()), threads, [&](int row) {
    const std::vector<CutCell> all =
        RowCutter(solid, tiling, low.y() + row % rowsY, low.z() + row / rowsY).cut(rays);
    const auto from = [&](int x) {
      return std::partition_point(all.begin(), all.end(),
                                  [&](const CutCell& cell) { return cell.index.x() < x; });
    };
    rows[row].assign(from(low.x()), from(end.x()));
  });
  std::vector<CutCell> cells;
  for (std::vector<CutCell>& row : rows) {
    cells.insert(cells.end(), row.begin(), row.end());
    row = std::vector<CutCell>();
  }
  return cells;
}

Tiling fineTiling(const Solid& solid) {
  const int dimension = solid.dimension();
  const Vector3 sizes = solid.bounds().sizes();
  const double size =
      std::max(std::pow(solid.roughVolume() / 2e4, 1.0 / dimension), sizes.maxCoeff() / 500);
  Tiling tiling{solid.bounds().min(), Vector3::Constant(size)};
  for (int axis = 0; axis < dimension; ++axis) {
    tiling.step[axis] = sizes[axis] / std::ceil(sizes[axis] / size);
  }
  return tiling;
}

double volumeOf(const Solid& solid, int threads) {
  const Tiling tiling = fineTiling(solid);
  double cells = 0;
  for (const CutCell& cell : cutCells(solid, tiling, threads)) {
    cells += cell.share;
  }
  return cells * tiling.step.head(solid.dimension()).prod();
}

}  // namespace pm
