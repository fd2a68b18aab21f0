#include "Core/DEM/Lattice/LatticeSites.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <tuple>
#include <utility>

#include "Core/Platform/HugePages.h"
#include "Core/Platform/Threads.h"

namespace pm::dem {
namespace {

bool rowOrder(const Eigen::Vector3i& a, const Eigen::Vector3i& b) {
  return std::tie(a.z(), a.y(), a.x()) < std::tie(b.z(), b.y(), b.x());
}

// With origin and step on a common binary grid every site is exact. Like bonds then have the very
// same length, which lets the bond table store it once.
Tiling tilingFor(const Seed& seed, double spacing) {
  const Box& bounds = seed.latticeBounds;
  const double reach = bounds.min().cwiseAbs().cwiseMax(bounds.max().cwiseAbs()).maxCoeff();
  const double quantum = std::ldexp(1.0, std::ilogb(reach + 2 * spacing) - 51);
  const bool flat = seed.solid->dimension() == 2;
  const Vector3 step = spacing * (flat ? Vector3(0.5, std::sqrt(3.0) / 2, 1) : Vector3::Ones());
  return {(bounds.min() / quantum).array().floor() * quantum,
          (step / quantum).array().round() * quantum, flat};
}

std::vector<CutCell>::const_iterator firstCellFrom(const std::vector<CutCell>& cells,
                                                   const Eigen::Vector3i& index) {
  return std::partition_point(cells.begin(), cells.end(),
                              [&](const CutCell& cell) { return rowOrder(cell.index, index); });
}

void absorbSlivers(std::vector<CutCell>& cells, bool triangular) {
  constexpr double leastShare = 0.4;
  const Eigen::Vector3i reach(triangular ? 2 : 1, 1, triangular ? 0 : 1);
  std::vector<std::pair<const CutCell*, const CutCell*>> gifts;
  for (const CutCell& cell : cells) {
    const CutCell* heir = nullptr;
    const auto distanceTo = [&](const CutCell& other) {
      return (other.centroid - cell.centroid).squaredNorm();
    };
    for (int z = -reach.z(); z <= reach.z() && cell.share < leastShare; ++z) {
      for (int y = -reach.y(); y <= reach.y(); ++y) {
        const Eigen::Vector3i first = cell.index + Eigen::Vector3i(-reach.x(), y, z);
        const Eigen::Vector3i last = cell.index + Eigen::Vector3i(reach.x(), y, z);
        auto other = firstCellFrom(cells, first);
        for (; other != cells.end() && !rowOrder(last, other->index); ++other) {
          if (other->share >= leastShare &&
              (heir == nullptr || distanceTo(*other) < distanceTo(*heir))) {
            heir = &*other;
          }
        }
      }
    }
    if (heir != nullptr) {
      gifts.emplace_back(&cell, heir);
    }
  }
  for (const auto& [sliver, heir] : gifts) {
    cells[heir - cells.data()].share += std::exchange(cells[sliver - cells.data()].share, 0);
  }
  cells.erase(
      std::remove_if(cells.begin(), cells.end(), [](auto& cell) { return cell.share == 0; }),
      cells.end());
}

}  // namespace

LatticeSites::LatticeSites(const Seed& seed, double spacing, int threads, bool compact)
    : subdomain_(seed.subdomain),
      spacing_(spacing),
      tiling_(tilingFor(seed, spacing)),
      cellVolume_(seed.depth * tiling_.step.head(seed.solid->dimension()).prod()),
      cells_(seed.cut(tiling_, threads)) {
  if (compact) {
    absorbSlivers(cells_, tiling_.triangular);
  }
  // The cells are in row order, and so are the like corners of cubes.
  for (int corner = 0; corner < cornerCount(); ++corner) {
    const auto known = static_cast<std::ptrdiff_t>(sites_.size());
    for (const CutCell& cell : cells_) {
      sites_.push_back(cornerIndex(cell.index, corner));
    }
    if (tiling_.triangular) {
      std::stable_sort(sites_.begin() + known, sites_.end(), rowOrder);
    }
    std::inplace_merge(sites_.begin(), sites_.begin() + known, sites_.end(), rowOrder);
    sites_.erase(std::unique(sites_.begin(), sites_.end()), sites_.end());
  }
  for (const Eigen::Vector3i& site : sites_) {
    rowCounts_ = rowCounts_.max(site.tail<2>().array() + 1);
  }
  rowStarts_.resize(rowCounts_.prod() + 1);
  for (const Eigen::Vector3i& site : sites_) {
    ++rowStarts_[site.y() + rowCounts_.x() * site.z() + 1];
  }
  std::partial_sum(rowStarts_.begin(), rowStarts_.end(), rowStarts_.begin());
}

void LatticeSites::forEachCell(int threads,
                               const std::function<void(const CutCell&)>& visit) const {
  constexpr int layersInSlab = 4;
  const int axis = tiling_.triangular ? 1 : 2;
  const auto slabStart = [&](int slab) {
    return std::partition_point(cells_.begin(), cells_.end(), [&](const CutCell& cell) {
      return cell.index[axis] < slab * layersInSlab;
    });
  };
  for (const int parity : {0, 1}) {
    parallelFor(rowCounts_[axis - 1] / (2 * layersInSlab) + 1, threads, [&](int pair) {
      std::for_each(slabStart(2 * pair + parity), slabStart(2 * pair + parity + 1), visit);
    });
  }
}

Eigen::Vector3i LatticeSites::cornerIndex(const Eigen::Vector3i& cell, int corner) const {
  if (!tiling_.triangular) {
    return cell + Eigen::Vector3i(corner & 1, (corner >> 1) & 1, corner >> 2);
  }
  const bool atTop = (corner == 1) == Tiling::pointsUp(cell.x(), cell.y());
  return cell + Eigen::Vector3i(corner - 1, atTop ? 1 : 0, 0);
}

int LatticeSites::siteAt(const Eigen::Vector3i& index) const {
  if ((index.tail<2>().array() < 0 || index.tail<2>().array() >= rowCounts_).any()) {
    return -1;
  }
  const int row = index.y() + rowCounts_.x() * index.z();
  const auto end = sites_.begin() + rowStarts_[row + 1];
  const auto found = std::partition_point(sites_.begin() + rowStarts_[row], end,
                                          [&](auto& site) { return site.x() < index.x(); });
  return found != end && found->x() == index.x() ? static_cast<int>(found - sites_.begin()) : -1;
}

const CutCell* LatticeSites::cellAt(const Eigen::Vector3i& index) const {
  const auto found = firstCellFrom(cells_, index);
  return found != cells_.end() && found->index == index ? &*found : nullptr;
}

std::array<int, 8> LatticeSites::cornersOf(const CutCell& cell) const {
  std::array<int, 8> corners{};
  for (int corner = 0; corner < cornerCount(); ++corner) {
    const bool followsInRow = !tiling_.triangular && corner % 2 == 1;
    corners[corner] =
        followsInRow ? corners[corner - 1] + 1 : siteAt(cornerIndex(cell.index, corner));
  }
  return corners;
}

SeededBody LatticeSites::particles(int threads) const {
  SeededBody body;
  body.spacing = spacing_;
  Eigen::ArrayXd shares = Eigen::ArrayXd::Zero(static_cast<Eigen::Index>(sites_.size()));
  body.insidePlaces.assign(sites_.size(), Vector3::Zero());
  reserveLarge(body.positions, sites_.size());
  for (const Eigen::Vector3i& site : sites_) {
    body.positions.push_back(tiling_.site(site));
  }
  forEachCell(threads, [&](const CutCell& cell) {
    const auto corners = cornersOf(cell);
    for (int corner = 0; corner < cornerCount(); ++corner) {
      shares[corners[corner]] += cell.share;
      body.insidePlaces[corners[corner]] += cell.share * cell.centroid;
    }
  });
  body.ownership = subdomain_.assignOwners(body.positions, [&](int site) { return keyOf(site); });
  const double cellsAtSite = tiling_.triangular ? 6 : 8;
  for (int site = 0; site < body.count(); ++site) {
    Vector3& place = body.insidePlaces[site];
    place = shares[site] == cellsAtSite ? body.positions[site] : Vector3(place / shares[site]);
  }
  body.volumes = shares * (cellVolume_ / cornerCount());
  body.radii = spacing_ / 2 * (shares / cellsAtSite).pow(tiling_.triangular ? 1.0 / 2 : 1.0 / 3);
  return body;
}

std::vector<Share> LatticeSites::cornersAt(const Vector3& point, const Vector3& outward) const {
  const auto scaled = [&](const Vector3& place) {
    return Vector3((place - tiling_.origin).cwiseQuotient(tiling_.step));
  };
  // Looking from just inside passes over cells that the surface only grazes.
  const Vector3 inside = scaled(outward);
  Eigen::Vector3i cell = inside.array().floor().cast<int>();
  if (tiling_.triangular) {
    const double height = inside.y() - cell.y();
    const double halfWidth = Tiling::pointsUp(cell.x(), cell.y()) ? 1 - height : height;
    cell.x() += inside.x() - cell.x() > halfWidth ? 1 : 0;
  }

  std::vector<Share> shares;
  double total = 0;
  for (int corner = 0; corner < cornerCount(); ++corner) {
    const Eigen::Vector3i index = cornerIndex(cell, corner);
    const Vector3 away = (scaled(point) - index.cast<double>()).cwiseAbs();
    const double weight = tiling_.triangular ? 1 - std::max(away.y(), (away.x() + away.y()) / 2)
                                             : (1 - away.array()).max(0).prod();
    const int site = siteAt(index);
    if (site >= 0 && weight > 1e-4) {
      shares.push_back({site, weight});
      total += weight;
    }
  }
  for (Share& share : shares) {
    share.weight /= total;
  }
  return shares;
}

}  // namespace pm::dem
