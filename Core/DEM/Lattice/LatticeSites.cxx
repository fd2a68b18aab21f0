#include "Core/DEM/Lattice/LatticeSites.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>
#include <utility>

#include "Core/DEM/Lattice/CellBonds.h"
#include "Core/Math/DisjointSets.h"
#include "Core/Platform/HugePages.h"
#include "Core/Platform/Threads.h"
#include "Core/Seeding/CellPieces.h"

namespace pm::dem {
namespace {

constexpr int mostLayers = 16;

// Symmetric about the middle of the bounds, so that a mirror image gets the same lattice. Boxes are
// stretched to fill the bounds, if they can stay isotropic.
Tiling centredTiling(const Box& bounds, const Vector3& step, bool flat) {
  const Vector3 counts = bounds.sizes().cwiseQuotient(step);
  if (const Vector3 fitted = bounds.sizes().array() / counts.array().round().max(1);
      !flat && canBeIsotropic(fitted)) {
    return {bounds.min(), fitted};
  }
  Vector3 covering = (counts.array() - 1e-3).ceil();
  // A column of triangles is two steps wide.
  covering.x() += flat ? std::fmod(covering.x(), 2) : 0;
  return {bounds.center() - covering.cwiseMax(0).cwiseProduct(step) / 2, step, flat};
}

// With origin and step on a common binary grid every site is exact. Like bonds then have the very
// same length, which lets the bond table store it once.
double quantumFor(const Seed& seed, double spacing) {
  const Box& bounds = seed.latticeBounds;
  const double reach = bounds.min().cwiseAbs().cwiseMax(bounds.max().cwiseAbs()).maxCoeff();
  return std::ldexp(1.0, std::ilogb(reach + 2 * spacing) - (seed.turned ? 50 : 51));
}

Tiling tilingFor(const Seed& seed, double spacing) {
  const bool flat = seed.solid->dimension() == 2;
  const Vector3 step = spacing * (flat ? Vector3(0.5, std::sqrt(3.0) / 2, 1) : Vector3::Ones());
  // Raw springs are the user's own lattice, which starts at the low corner.
  const bool isCentred =
      seed.rules == SeedingRules::Current && seed.type().demForm == DemForm::ElasticLattice;
  const Tiling tiling = isCentred ? centredTiling(seed.latticeBounds, step, flat)
                                  : Tiling{seed.latticeBounds.min(), step, flat};
  const double quantum = quantumFor(seed, spacing);
  return {(tiling.origin / quantum).array().floor() * quantum,
          (tiling.step / quantum).array().round() * quantum, flat};
}

}  // namespace

LatticeSites::LatticeSites(const Seed& seed, double spacing, int threads, bool compact)
    : seed_(seed),
      spacing_(spacing),
      tiling_(tilingFor(seed, spacing)),
      cellVolume_(seed.depth * tiling_.step.head(seed.solid->dimension()).prod()),
      cells_(seed.cut(tiling_, threads, AtGaps::Split)) {
  if (compact) {
    absorbSlivers();
  }
  partAtGaps();
  // The cells are in row order, and so are the like corners of boxes.
  for (int corner = 0; corner < cornerCount(); ++corner) {
    const auto known = static_cast<std::ptrdiff_t>(sites_.size());
    for (const CutCell& cell : cells_) {
      sites_.push_back(siteIndex(cell, corner));
    }
    if (tiling_.triangular || hasGaps()) {
      std::stable_sort(sites_.begin() + known, sites_.end(), isInRowOrder);
    }
    std::inplace_merge(sites_.begin(), sites_.begin() + known, sites_.end(), isInRowOrder);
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

void LatticeSites::absorbSlivers() {
  constexpr double leastShare = 0.4;
  const Eigen::Vector3i reach(tiling_.triangular ? 2 : 1, 1, tiling_.triangular ? 0 : 1);
  std::vector<std::pair<const CutCell*, const CutCell*>> gifts;
  for (const CutCell& cell : cells_) {
    if (cell.share >= leastShare) {
      continue;
    }
    const CutCell* heir = nullptr;
    const auto distanceTo = [&](const CutCell& other) {
      return (other.centroid - cell.centroid).squaredNorm();
    };
    forCellsAround(cells_, cell.index, reach, [&](const CutCell& other) {
      if (other.share >= leastShare && (heir == nullptr || distanceTo(other) < distanceTo(*heir)) &&
          areJoined(seed_.aligned(), cell, other)) {
        heir = &other;
      }
    });
    if (heir != nullptr) {
      gifts.emplace_back(&cell, heir);
    }
  }
  for (const auto& [sliver, heir] : gifts) {
    cells_[heir - cells_.data()].share += std::exchange(cells_[sliver - cells_.data()].share, 0);
  }
  cells_.erase(
      std::remove_if(cells_.begin(), cells_.end(), [](auto& cell) { return cell.share == 0; }),
      cells_.end());
}

// The cells around a corner get one site for each set of them that is joined there.
void LatticeSites::partAtGaps() {
  std::set<Eigen::Vector3i, decltype(&isInRowOrder)> places(isInRowOrder);
  for (const CutCell& cell : cells_) {
    for (int corner = 0; corner < cornerCount() && cell.chords; ++corner) {
      places.insert(cornerIndex(cell.index, corner));
    }
  }
  if (!seed_.subdomain.ranks.any(!places.empty())) {
    return;
  }
  layerCount_ = mostLayers;
  layers_.resize(cells_.size() + 1);
  for (const Eigen::Vector3i& place : places) {
    std::vector<std::pair<const CutCell*, int>> around;
    forCellsAround(cells_, place, {1, 1, 1}, [&](const CutCell& cell) {
      for (int corner = 0; corner < cornerCount(); ++corner) {
        if (cornerIndex(cell.index, corner) == place) {
          around.emplace_back(&cell, corner);
        }
      }
    });
    DisjointSets joined(around.size());
    for (int a = 1; a < static_cast<int>(around.size()); ++a) {
      for (int b = 0; b < a; ++b) {
        if (joined.find(a) != joined.find(b) && around[a].first->index != around[b].first->index &&
            areJoined(seed_.aligned(), *around[b].first, *around[a].first)) {
          joined.join(a, b);
        }
      }
    }
    int layer = 0;
    for (const std::vector<int>& members : joined.sets()) {
      for (const int member : members) {
        layers_[around[member].first - cells_.data()][around[member].second] =
            static_cast<std::uint8_t>(std::min(layer, mostLayers - 1));
      }
      ++layer;
    }
  }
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
  const int last = cells_.empty() ? 0 : cells_.back().index[axis];
  for (const int parity : {0, 1}) {
    parallelFor(last / (2 * layersInSlab) + 1, threads, [&](int pair) {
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

Eigen::Vector3i LatticeSites::siteIndex(const CutCell& cell, int corner) const {
  Eigen::Vector3i index = cornerIndex(cell.index, corner);
  index.y() = index.y() * layerCount_ + (hasGaps() ? layers_[&cell - cells_.data()][corner] : 0);
  return index;
}

int LatticeSites::siteAt(const Eigen::Vector3i& index) const {
  const int row = index.y() + rowCounts_.x() * index.z();
  return static_cast<int>(std::partition_point(sites_.begin() + rowStarts_[row],
                                               sites_.begin() + rowStarts_[row + 1],
                                               [&](auto& site) { return site.x() < index.x(); }) -
                          sites_.begin());
}

const CutCell* LatticeSites::neighbourOf(const CutCell& cell, const Eigen::Vector3i& way) const {
  const auto sharesSide = [&](const CutCell& other) {
    const std::array<int, 8> own = cornersOf(cell);
    const std::array<int, 8> theirs = cornersOf(other);
    return std::count_if(own.begin(), own.begin() + cornerCount(), [&](int site) {
             return std::count(theirs.begin(), theirs.begin() + cornerCount(), site) > 0;
           }) > (cornerCount() - 1) / 2;
  };
  const Eigen::Vector3i index = cell.index + way;
  for (auto other = firstCellFrom(cells_, index); other != cells_.end() && other->index == index;
       ++other) {
    if (!hasGaps() || sharesSide(*other)) {
      return &*other;
    }
  }
  return nullptr;
}

bool LatticeSites::isBesideGap(const CutCell& cell) const {
  // Braces reach into the next triangle.
  return tiling_.triangular || cell.chords ||
         layers_[&cell - cells_.data()] != std::array<std::uint8_t, 8>{};
}

std::array<int, 8> LatticeSites::cornersOf(const CutCell& cell) const {
  std::array<int, 8> corners{};
  for (int corner = 0; corner < cornerCount(); ++corner) {
    const bool followsInRow = !tiling_.triangular && !hasGaps() && corner % 2 == 1;
    corners[corner] = followsInRow ? corners[corner - 1] + 1 : siteAt(siteIndex(cell, corner));
  }
  return corners;
}

SeededBody LatticeSites::particles(int threads) const {
  SeededBody body;
  body.spacing = spacing_;
  Eigen::ArrayXd shares = Eigen::ArrayXd::Zero(static_cast<Eigen::Index>(sites_.size()));
  body.insidePlaces.assign(sites_.size(), Vector3::Zero());
  reserveLarge(body.positions, sites_.size());
  const double quantum = quantumFor(seed_, spacing_);
  const Vector3 origin = (seed_.axes * tiling_.origin / quantum).array().round() * quantum;
  const Matrix3 steps =
      (seed_.axes * tiling_.step.asDiagonal() / quantum).array().round() * quantum;
  for (const Eigen::Vector3i& site : sites_) {
    const Eigen::Vector3i index(site.x(), site.y() / layerCount_, site.z());
    body.positions.emplace_back(origin + steps * index.cast<double>());
  }
  forEachCell(threads, [&](const CutCell& cell) {
    const auto corners = cornersOf(cell);
    for (int corner = 0; corner < cornerCount(); ++corner) {
      shares[corners[corner]] += cell.share;
      body.insidePlaces[corners[corner]] += cell.share * cell.centroid;
    }
  });
  body.ownership =
      seed_.subdomain.assignOwners(body.positions, [&](int site) { return keyOf(site); });
  const double cellsAtSite = tiling_.triangular ? 6 : 8;
  for (int site = 0; site < body.count(); ++site) {
    Vector3& place = body.insidePlaces[site];
    place = shares[site] == cellsAtSite ? body.positions[site]
                                        : Vector3(seed_.axes * place / shares[site]);
  }
  body.volumes = shares * (cellVolume_ / cornerCount());
  body.radii = spacing_ / 2 * (shares / cellsAtSite).pow(tiling_.triangular ? 1.0 / 2 : 1.0 / 3);
  return body;
}

std::vector<Share> LatticeSites::cornersAt(const Vector3& point, const Vector3& inside) const {
  const CutCell* cell =
      cellHolding(seed_.aligned(), tiling_, cells_, seed_.axes.transpose() * inside);
  if (cell == nullptr) {
    return {};
  }
  const Vector3 place =
      tiling_.inSteps(seed_.axes.transpose() * point) - cell->index.cast<double>();
  const double height =
      Tiling::pointsUp(cell->index.x(), cell->index.y()) ? place.y() : 1 - place.y();
  const std::array<int, 8> corners = cornersOf(*cell);
  std::vector<Share> shares;
  double total = 0;
  for (int corner = 0; corner < cornerCount(); ++corner) {
    const Eigen::Array3d side = (cornerIndex(cell->index, corner) - cell->index).cast<double>();
    const double weight = !tiling_.triangular ? (side > 0).select(place, 1 - place.array()).prod()
                          : corner == 1       ? height
                                              : (1 - height + side.x() * place.x()) / 2;
    if (std::abs(weight) > 1e-6) {
      shares.push_back({corners[corner], weight});
      total += weight;
    }
  }
  for (Share& share : shares) {
    share.weight /= total;
  }
  return shares;
}

}  // namespace pm::dem
