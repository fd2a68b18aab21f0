#include "Core/Seeding/CutCells.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "Core/Platform/Threads.h"
#include "Core/Seeding/CellPieces.h"
#include "Core/Seeding/Gaps.h"
#include "Core/Seeding/RayCrossing.h"

namespace pm {
namespace {

constexpr double sliverShare = 1e-3;

// Integrates one row of tiles along rays: exact in x, sampled across. All in units of the step.
class RowCutter {
 public:
  RowCutter(const Solid& solid, const Tiling& tiling, int j, int k)
      : solid_(solid), tiling_(tiling), j_(j), k_(k) {}

  std::vector<CutCell> cut(int rays, const std::optional<Gaps>& gaps) {
    // Rays stay within the solid's bounds, so that a plate's thickness is exact.
    const Box window = Box(tiling_.site({0, j_, k_}), tiling_.site({0, j_ + 1, k_ + 1}))
                           .intersection(solid_.bounds());
    const std::vector<int> facets = solid_.facetsAlong(window);
    if (facets.empty()) {
      return {};
    }
    if (gaps && !gaps->empty()) {
      markTilesAt(*gaps);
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
        double from = crossings[i - 1];
        for (const double to : cracksOn(start, from, crossings[i])) {
          addInterval(scaledX(std::exchange(from, to)), scaledX(to), scaled, weight);
        }
        addInterval(scaledX(from), scaledX(crossings[i]), scaled, weight);
      }
    }
    return collect();
  }

 private:
  void markTilesAt(const Gaps& gaps) {
    // Beyond its mouth, where one side runs on, the two sides still share tiles.
    const Vector3 slack = 1.01 * tiling_.step;
    Box row(tiling_.site({0, j_, k_}) - slack, tiling_.site({0, j_ + 1, k_ + 1}) + slack);
    row.min().x() = solid_.bounds().min().x();
    row.max().x() = solid_.bounds().max().x();
    for (const Box& face : gaps.facesIn(row)) {
      const int last =
          static_cast<int>(scaledX(face.max().x()) + (tiling_.triangular ? 3.01 : 1.01));
      for (int i = static_cast<int>(scaledX(face.min().x()) - (tiling_.triangular ? 2.01 : 1.01));
           i <= last; ++i) {
        chords_[i];
      }
    }
  }

  // The x at which the ray passes through cracks between these two, in rising order.
  std::vector<double> cracksOn(const Vector3& ray, double from, double to) const {
    std::vector<double> found;
    if (chords_.empty()) {
      return found;
    }
    const Box way(Vector3(from, ray.y(), ray.z()), Vector3(to, ray.y(), ray.z()));
    for (const int crack : solid_.crackTree().overlapping(way)) {
      const auto crossing =
          rayCrossing(solid_.cracks()[crack], solid_.dimension(), ray.y(), ray.z());
      if (crossing && crossing->x > from && crossing->x < to) {
        found.push_back(crossing->x);
      }
    }
    std::sort(found.begin(), found.end());
    return found;
  }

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
        if (const auto tile = chords_.find(i); tile != chords_.end()) {
          // A ray that runs along a facet counts as just above it.
          const Vector3 middle((low + high) / 2, ray.y() + 1e-6,
                               solid_.dimension() == 2 ? ray.z() : ray.z() + 1e-7);
          tile->second.push_back({tiling_.origin + middle.cwiseProduct(tiling_.step),
                                  (high - low) * tiling_.step.x(), weight * (high - low)});
        }
      }
    }
  }

  bool hasSurface(int i) const {
    const Vector3 slack = 0.01 * tiling_.step;
    return solid_.hasSurfaceIn({tiling_.site({tiling_.triangular ? i - 1 : i, j_, k_}) - slack,
                                tiling_.site({i + 1, j_ + 1, k_ + 1}) + slack});
  }

  std::vector<CutCell> collect() const {
    std::vector<CutCell> cells;
    const auto keep = [&](CutCell cell) {
      if (cell.share > sliverShare) {
        cell.share = cell.share > 1 - 1e-6 ? 1 : cell.share;
        cells.push_back(std::move(cell));
      }
    };
    for (int i = 0; i < static_cast<int>(moments_.size()); ++i) {
      if (const auto tile = chords_.find(i); tile != chords_.end() && hasSurface(i)) {
        for (CutCell& piece : piecesOf(solid_, {i, j_, k_}, tile->second)) {
          keep(std::move(piece));
        }
      } else if (const double share = moments_[i].w(); share > 0) {
        const Vector3 centroid = moments_[i].head<3>() / share;
        keep({{i, j_, k_}, share, tiling_.origin + centroid.cwiseProduct(tiling_.step)});
      }
    }
    return cells;
  }

  const Solid& solid_;
  const Tiling& tiling_;
  int j_;
  int k_;
  std::vector<Eigen::Vector4d> moments_;
  std::map<int, std::vector<Chord>> chords_;  // Of the tiles that touch a gap.
};

}  // namespace

Eigen::Vector3i Tiling::tileAt(const Vector3& point) const {
  const Vector3 scaled = inSteps(point);
  Eigen::Vector3i tile = scaled.array().floor().cast<int>();
  if (triangular) {
    const double height = scaled.y() - tile.y();
    tile.x() +=
        scaled.x() - tile.x() > (pointsUp(tile.x(), tile.y()) ? 1 - height : height) ? 1 : 0;
  }
  return tile;
}

std::vector<CutCell> cutCells(const Solid& solid, const Tiling& tiling, int threads,
                              const std::optional<Box>& window, AtGaps atGaps) {
  const auto inSteps = [&](const Vector3& place) -> Eigen::Array3d {
    return tiling.inSteps(place);
  };
  std::optional<Gaps> gaps;
  if (atGaps == AtGaps::Split) {
    // Tiles that share a corner hold material up to two diagonals apart.
    const double width = 2 * tiling.step.head(solid.dimension()).norm();
    gaps.emplace(
        solid, width,
        window ? Box(window->min().array() - width, window->max().array() + width) : solid.bounds(),
        threads);
  }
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
        RowCutter(solid, tiling, low.y() + row % rowsY, low.z() + row / rowsY).cut(rays, gaps);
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
