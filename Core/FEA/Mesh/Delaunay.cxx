#include "Core/FEA/Mesh/Delaunay.h"

#include <algorithm>
#include <cstdint>
#include <random>

#include "Core/Platform/Interruption.h"

namespace pm::fea {
namespace {

using Wide = __int128;
using Site = std::array<std::int64_t, 4>;  // x, y, z and the weight.

constexpr int bits = 20;

// Bowyer and Watson's insertion, inside one large cell.
template <int D>
class Triangulation {
 public:
  explicit Triangulation(std::vector<Site> sites)
      : sites_(std::move(sites)), count_(static_cast<int>(sites_.size())) {
    constexpr std::int64_t side = 1 << bits;
    Cell& outer = cells_.emplace_back();
    for (int corner = 0; corner <= D; ++corner) {
      Site site = {-side, -side, D == 3 ? -side : 0, 0};
      if (corner > 0) {
        site[corner - 1] = 6 * side;
      }
      sites_.push_back(site);
      outer.corners[corner] = count_ + corner;
      outer.across[corner] = -1;
    }
  }

  void insert(int site) {
    std::vector<int> cavity = {locate(site)};
    if (!conflicts(cavity[0], site)) {
      return;
    }
    cells_[cavity[0]].isDead = true;
    std::vector<Ridge> ridges;
    for (std::size_t next = 0; next < cavity.size(); ++next) {
      for (int face = 0; face <= D; ++face) {
        const int other = cells_[cavity[next]].across[face];
        if (other >= 0 && cells_[other].isDead) {
          continue;
        }
        if (other >= 0 && conflicts(other, site)) {
          cells_[other].isDead = true;
          cavity.push_back(other);
        } else {
          raise(cavity[next], face, site, ridges);
        }
      }
    }
    std::sort(ridges.begin(), ridges.end(),
              [](const Ridge& a, const Ridge& b) { return a.corners < b.corners; });
    for (std::size_t i = 0; i < ridges.size(); ++i) {
      cells_[ridges[i].cell].across[ridges[i].face] = ridges[i ^ 1].cell;
    }
    spare_.insert(spare_.end(), cavity.begin(), cavity.end());
  }

  Eigen::MatrixXi innerCells() const {
    std::vector<int> corners;
    for (const Cell& cell : cells_) {
      if (!cell.isDead && *std::max_element(cell.corners.begin(), cell.corners.end()) < count_) {
        corners.insert(corners.end(), cell.corners.begin(), cell.corners.end());
      }
    }
    return Eigen::MatrixXi::Map(corners.data(), D + 1,
                                static_cast<Eigen::Index>(corners.size()) / (D + 1));
  }

 private:
  using Corners = std::array<int, D + 1>;

  struct Cell {
    Corners corners;
    Corners across;  ///< The neighbour opposite each corner.
    bool isDead = false;
  };

  // A face of a new cell that has the new site for a corner.
  struct Ridge {
    Corners corners;
    int cell;
    int face;
  };

  // The volume of the cell with `site` in place of one corner: a barycentric coordinate, unscaled.
  Wide share(Corners corners, int corner, int site) const {
    corners[corner] = site;
    const auto e = [&](int to, int axis) {
      return sites_[corners[to + 1]][axis] - sites_[corners[0]][axis];
    };
    if constexpr (D == 2) {
      return e(0, 0) * e(1, 1) - e(0, 1) * e(1, 0);
    } else {
      return Wide{e(2, 2)} * (e(0, 0) * e(1, 1) - e(0, 1) * e(1, 0)) +
             Wide{e(2, 0)} * (e(0, 1) * e(1, 2) - e(0, 2) * e(1, 1)) +
             Wide{e(2, 1)} * (e(0, 2) * e(1, 0) - e(0, 0) * e(1, 2));
    }
  }

  bool conflicts(int cell, int site) const {
    Wide power = 0;
    for (int corner = 0; corner <= D; ++corner) {
      const Site& other = sites_[cells_[cell].corners[corner]];
      std::int64_t lift = sites_[site][3] - other[3];
      for (int axis = 0; axis < D; ++axis) {
        lift += (other[axis] - sites_[site][axis]) * (other[axis] - sites_[site][axis]);
      }
      power += share(cells_[cell].corners, corner, site) * lift;
    }
    return power > 0;
  }

  int locate(int site) const {
    int cell = newest_;
    for (int face = 0; face <= D;) {
      if (share(cells_[cell].corners, face, site) < 0) {
        cell = cells_[cell].across[face];
        face = 0;
      } else {
        ++face;
      }
    }
    return cell;
  }

  // Joins a face of the cavity to the new site.
  void raise(int dead, int face, int site, std::vector<Ridge>& ridges) {
    Cell cell = cells_[dead];
    cell.corners[face] = site;
    cell.isDead = false;
    if (spare_.empty()) {
      spare_.push_back(static_cast<int>(cells_.size()));
      cells_.emplace_back();
    }
    newest_ = spare_.back();
    spare_.pop_back();
    cells_[newest_] = cell;
    if (cell.across[face] >= 0) {
      Corners& back = cells_[cell.across[face]].across;
      *std::find(back.begin(), back.end(), dead) = newest_;
    }
    for (int side = 0; side <= D; ++side) {
      if (side != face) {
        Corners key = cell.corners;
        key[side] = -1;
        std::sort(key.begin(), key.end());
        ridges.push_back({key, newest_, side});
      }
    }
  }

  std::vector<Site> sites_;
  int count_;
  std::vector<Cell> cells_;
  std::vector<int> spare_;
  int newest_ = 0;
};

// Rounds of growing size, each along a Z curve, keep both the walks and the cavities short.
std::vector<std::pair<std::uint64_t, int>> insertionOrder(const std::vector<Site>& sites) {
  std::minstd_rand random(1);
  std::vector<std::pair<std::uint64_t, int>> order;
  for (const Site& site : sites) {
    std::uint64_t key = 7;
    while (key > 0 && random() % 8 == 0) {
      --key;
    }
    for (int bit = bits - 1; bit >= 0; --bit) {
      for (int axis = 0; axis < 3; ++axis) {
        key = key << 1 | (site[axis] >> bit & 1);
      }
    }
    order.emplace_back(key, order.size());
  }
  std::sort(order.begin(), order.end());
  return order;
}

template <int D>
Eigen::MatrixXi triangulate(const std::vector<Site>& sites) {
  Triangulation<D> triangulation(sites);
  for (const auto& entry : insertionOrder(sites)) {
    allowInterruption();
    triangulation.insert(entry.second);
  }
  return triangulation.innerCells();
}

}  // namespace

Eigen::MatrixXi delaunay(const Points& points, const std::vector<double>& weights, int dimension) {
  const Box bounds = boundsOf(points);
  const double scale = ((1 << bits) - 1) / bounds.sizes().maxCoeff();
  std::vector<Site> sites;
  for (std::size_t i = 0; i < points.size(); ++i) {
    const Vector3 scaled = scale * (points[i] - bounds.min());
    sites.push_back({std::llround(scaled.x()), std::llround(scaled.y()), std::llround(scaled.z()),
                     std::llround(scale * scale * weights[i])});
  }
  return dimension == 2 ? triangulate<2>(sites) : triangulate<3>(sites);
}

}  // namespace pm::fea
